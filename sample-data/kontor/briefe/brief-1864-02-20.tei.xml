<?xml version="1.0" encoding="UTF-8"?>
<!-- The transcription of the letter that the YAML file of the same name describes. -->
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>Brief vom 20. Februar 1864</title></titleStmt>
      <publicationStmt><publisher>Stadtarchiv Nordersiel</publisher></publicationStmt>
      <sourceDesc><p>Abschrift nach dem Original.</p></sourceDesc>
    </fileDesc>
  </teiHeader>
  <text><body><p>Geehrter Herr, wir bestätigen den Empfang Ihres Schreibens.</p></body></text>
</TEI>
