"""The kinds of study, a package each: config, computation, tables, figures and write-up."""
