# One record. Copy this file for each item, and remove the example before you publish.
id: example-001
title: Letter from the harbour master to the town council
creator: Harbour master's office
date: 1887-04-12
type: Text
language: eng
subject: [Harbours, Dredging]
description: Asks for money to dredge the inner basin before the herring season.
identifier: https://archive.example.org/items/example-001
publisher: Town Archive
rights: http://rightsstatements.org/vocab/NKC/1.0/
