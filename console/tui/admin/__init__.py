"""Administration: sources, imports, backups, access, notifications, the doctor and the log."""
