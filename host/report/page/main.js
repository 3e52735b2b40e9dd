const report = JSON.parse(document.getElementById("data").textContent);
({run: showRun, compare: showComparison, bench: showBenchmark})[report.command](report);
