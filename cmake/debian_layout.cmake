# CPack runs this on the installed files, to put them as Debian has them.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/cbmon/CHANGELOG.md ${share}/doc/cbmon/changelog)
execute_process(COMMAND gzip --best --no-name ${share}/man/man1/cbmon.1 ${share}/doc/cbmon/changelog
                COMMAND_ERROR_IS_FATAL ANY)
