<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:hdr xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:p><w:pPr><w:tabs><w:tab w:val="right" w:pos="7000"/></w:tabs></w:pPr>
  <w:r><w:t xml:space="preserve">Annual report</w:t></w:r>
  <w:r><w:tab/></w:r>
  <w:r><w:rPr><w:i/></w:rPr><w:t xml:space="preserve">For members only</w:t></w:r></w:p>
</w:hdr>
