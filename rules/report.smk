rule write_report:
    input:
        needs("write_report"),
    output:
        report("results/report.pdf", caption="captions/report.rst", category="Report"),
    log:
        "results/logs/write_report/all.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("write_report")
