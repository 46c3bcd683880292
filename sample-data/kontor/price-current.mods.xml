<?xml version="1.0" encoding="UTF-8"?>
<mods xmlns="http://www.loc.gov/mods/v3">
  <titleInfo><title>Price current of China teas</title></titleInfo>
  <name type="corporate"><namePart>Teekontor Nordersiel</namePart><role><roleTerm type="text">creator</roleTerm></role></name>
  <typeOfResource>text</typeOfResource>
  <originInfo><dateIssued>1883</dateIssued></originInfo>
  <language><languageTerm type="code" authority="iso639-2b">eng</languageTerm></language>
  <abstract>A printed circular for the firm’s customers in Hull and Leith.</abstract>
  <location><url access="object in context">https://archive.example.org/items/price-current</url></location>
  <accessCondition type="use and reproduction">http://creativecommons.org/publicdomain/mark/1.0/</accessCondition>
  <note type="ownership">Stadtarchiv Nordersiel</note>
  <recordInfo><recordContentSource>Stadtarchiv Nordersiel</recordContentSource></recordInfo>
</mods>
