"""Projects: named jobs that the workbench stores, and that Python and the command count too."""
