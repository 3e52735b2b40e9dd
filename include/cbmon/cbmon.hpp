#pragma once

// All of the library. docs/library.md is its manual.

#include "cbmon/error.hpp"
#include "cbmon/files.hpp"
#include "cbmon/monitor.hpp"
