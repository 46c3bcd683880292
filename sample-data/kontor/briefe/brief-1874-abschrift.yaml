# Withdrawn: it turned out to be a copy of brief-1874-07-09.
id: brief-1874-abschrift
datestamp: 2023-06-30T12:00:00Z
deleted: true
