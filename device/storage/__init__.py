"""All that is kept in the data folder: the journal, boards, settings, the PIN and backups."""
