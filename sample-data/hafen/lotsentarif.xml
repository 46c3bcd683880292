<?xml version="1.0" encoding="UTF-8"?>
<oai_dc:dc xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <dc:title xml:lang="de">Tarif der Lotsengebühren</dc:title>
  <dc:creator>Hafenamt Nordersiel</dc:creator>
  <dc:description>Sommer- und Wintersätze nach Tiefgang.</dc:description>
  <dc:date>1876</dc:date>
  <dc:type>Text</dc:type>
  <dc:language>deu</dc:language>
  <dc:identifier>https://archive.example.org/items/lotsentarif</dc:identifier>
  <dc:rights>http://creativecommons.org/publicdomain/mark/1.0/</dc:rights>
</oai_dc:dc>
