rule write_report:
    input:
        needs("write_report"),
    output:
        report("results/report.pdf", caption="captions/report.rst", category="Report"),
    log:
        "results/logs/write_report.log",
    conda:
        ENVIRONMENT
    params:
        order=order("write_report"),
    shell:
        script("write_report")
