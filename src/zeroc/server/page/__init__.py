"""What serves the workbench's own page. Unlike `/api`, its routes may change with any release."""
