<?xml version="1.0" encoding="UTF-8"?>
<oai_dc:dc xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <dc:title xml:lang="de">Hafenordnung für Nordersiel</dc:title>
  <dc:creator>Hafenamt Nordersiel</dc:creator>
  <dc:description>Vierzig Paragraphen über Liegeplätze, Ballast und offenes Feuer.</dc:description>
  <dc:date>1857</dc:date>
  <dc:type>Text</dc:type>
  <dc:language>deu</dc:language>
  <dc:identifier>https://archive.example.org/items/hafenordnung</dc:identifier>
  <dc:rights>http://creativecommons.org/publicdomain/mark/1.0/</dc:rights>
</oai_dc:dc>
