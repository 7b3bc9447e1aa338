# study.yaml -> plan -> build -> simulate -> adapt -> collect -> report
#
#   snakemake --cores 8                              every shipped study
#   snakemake --cores 8 --config study=NAME_OR_FILE  one study
#   snakemake --cores 8 --config simulator=PATH      on your own sim-outorder
#   snakemake --cores 8 host                         also time the hashes on this machine

from hashscalar.workflow.session import Session

# Checks every study, and writes what is left to do into results/STUDY/.work.
session = Session(config, workflow.resource_settings.cores, workflow.is_main_process)

RESULTS = "results/{study}"
WORK = "results/{study}/.work"


wildcard_constraints:
    study="[^/]+",
    batch=r"\d+",


localrules:
    all,
    build,
    collect,
    report,
    host,


onstart:
    session.start()


onsuccess:
    session.finish()


onerror:
    session.stop()


rule all:
    """It always runs, so that every invocation ends by announcing its results."""
    input:
        session.each(f"{RESULTS}/runs.csv"),
        session.each(f"{RESULTS}/runs.parquet"),
        session.each(f"{RESULTS}/study.json"),
        session.each(f"{RESULTS}/report.pdf"),
        session.each(f"{RESULTS}/report.html"),
        session.each(f"{WORK}/reported"),
    shell:
        "true"


rule build:
    """Compile the programs, and find the output that each must give."""
    input:
        programs=f"{WORK}/programs.pickle",
    output:
        receipt=touch(f"{WORK}/built"),
    threads: session.cores
    shell:
        "{session.job} build {wildcards.study:q} {threads}"


rule simulate:
    """Simulate one batch of points into the shared run records."""
    input:
        built=rules.build.output.receipt,
        batch=f"{WORK}/batch-{{batch}}.pickle",
    output:
        receipt=touch(f"{WORK}/batch-{{batch}}.done"),
    resources:
        runtime=session.batch_minutes,
        mem_mb=session.memory_mb,
    shell:
        "{session.job} simulate {wildcards.study:q} {wildcards.batch}"


rule adapt:
    """Choose and simulate the points that depend on results: `best_of` and `search`."""
    input:
        built=rules.build.output.receipt,
        batches=session.batches,
    output:
        receipt=touch(f"{WORK}/adapted"),
    threads: session.cores
    resources:
        runtime=session.adapt_minutes,
        mem_mb=session.memory_mb,
    shell:
        "{session.job} adapt {wildcards.study:q} {threads}"


rule collect:
    """Judge every run, and write the table."""
    input:
        built=rules.build.output.receipt,
        batches=session.batches,
        adapted=session.adapted,
    output:
        csv=f"{RESULTS}/runs.csv",
        parquet=f"{RESULTS}/runs.parquet",
        summary=f"{RESULTS}/study.json",
        receipt=touch(f"{WORK}/collected"),
    shell:
        "{session.job} collect {wildcards.study:q}"


rule report:
    """Write the tables, figures and reports."""
    input:
        rules.collect.output,
    output:
        pdf=f"{RESULTS}/report.pdf",
        html=f"{RESULTS}/report.html",
        receipt=touch(f"{WORK}/reported"),
    shell:
        "{session.job} report {wildcards.study:q}"


rule host:
    """Opt-in: time the hashes on this machine, once it is idle, and add that to the reports."""
    input:
        rules.all.input,
    params:
        studies=session.studies,
    shell:
        "{session.job} host {params.studies:q}"
