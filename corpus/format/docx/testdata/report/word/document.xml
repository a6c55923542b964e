<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:v="urn:schemas-microsoft-com:vml">
<w:body>
<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr>
  <w:bookmarkStart w:id="1" w:name="top"/>
  <w:r><w:t xml:space="preserve">The year at the light</w:t></w:r>
  <w:r><w:t xml:space="preserve">house</w:t></w:r>
  <w:bookmarkEnd w:id="1"/></w:p>
<w:p><w:r><w:t xml:space="preserve">In the spring we bou</w:t></w:r>
  <w:proofErr w:type="spellStart"/>
  <w:r><w:rPr><w:lang w:val="en-US"/></w:rPr><w:t xml:space="preserve">ght a </w:t></w:r>
  <w:proofErr w:type="spellEnd"/>
  <w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">new la</w:t></w:r>
  <w:r><w:rPr><w:b/></w:rPr><w:lastRenderedPageBreak/><w:t>mp</w:t></w:r>
  <w:r><w:t xml:space="preserve"> for the tower.</w:t></w:r>
  <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:footnoteReference w:id="1"/></w:r>
  <w:r><w:t xml:space="preserve"> You can see the pictures on </w:t></w:r>
  <w:hyperlink r:id="link"><w:r><w:rPr><w:color w:val="0563C1"/><w:u w:val="single"/></w:rPr><w:t xml:space="preserve">our website</w:t></w:r></w:hyperlink>
  <w:r><w:t xml:space="preserve">.</w:t></w:r></w:p>
<w:p><w:r><w:t xml:space="preserve">More than </w:t></w:r>
  <w:commentRangeStart w:id="0"/>
  <w:r><w:t xml:space="preserve">two thousand visitors</w:t></w:r>
  <w:commentRangeEnd w:id="0"/>
  <w:r><w:commentReference w:id="0"/></w:r>
  <w:r><w:t xml:space="preserve"> came in the </w:t></w:r>
  <w:del w:id="2" w:author="Editor"><w:r><w:delText>winter</w:delText></w:r></w:del>
  <w:ins w:id="3" w:author="Editor"><w:r><w:t xml:space="preserve">summer</w:t></w:r></w:ins>
  <w:r><w:t xml:space="preserve">.</w:t></w:r>
  <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:endnoteReference w:id="1"/></w:r></w:p>
<w:tbl><w:tblPr><w:tblBorders><w:top w:val="single" w:sz="4"/><w:left w:val="single" w:sz="4"/><w:bottom w:val="single" w:sz="4"/><w:right w:val="single" w:sz="4"/><w:insideH w:val="single" w:sz="4"/><w:insideV w:val="single" w:sz="4"/></w:tblBorders></w:tblPr><w:tblGrid><w:gridCol w:w="3400"/><w:gridCol w:w="3400"/></w:tblGrid>
<w:tr><w:tc><w:tcPr><w:tcW w:w="3400" w:type="dxa"/></w:tcPr><w:p><w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">Work</w:t></w:r></w:p>
</w:tc><w:tc><w:tcPr><w:tcW w:w="3400" w:type="dxa"/></w:tcPr><w:p><w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">Cost</w:t></w:r></w:p>
</w:tc></w:tr>
<w:tr><w:tc><w:tcPr><w:tcW w:w="3400" w:type="dxa"/></w:tcPr><w:p><w:r><w:t xml:space="preserve">Repair of the roof</w:t></w:r></w:p>
</w:tc><w:tc><w:tcPr><w:tcW w:w="3400" w:type="dxa"/></w:tcPr><w:p><w:r><w:t xml:space="preserve">4,200</w:t></w:r></w:p>
</w:tc></w:tr></w:tbl>
<w:p><w:r><w:t xml:space="preserve">Write to </w:t></w:r>
  <w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText xml:space="preserve"> HYPERLINK "mailto:keeper@example.org" </w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/></w:r><w:r><w:rPr><w:color w:val="0563C1"/><w:u w:val="single"/></w:rPr><w:t xml:space="preserve">the secretary</w:t></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>
  <w:r><w:t xml:space="preserve"> if you want to help.</w:t></w:r>
  <w:r><w:br/><w:t>We meet every Friday.</w:t></w:r></w:p>
<w:p><w:r><w:pict><v:shape type="#_x0000_t202" style="width:300pt;height:50pt" fillcolor="#fff2cc"><v:textbox><w:txbxContent><w:p><w:r><w:t xml:space="preserve">The tower is </w:t></w:r>
  <w:r><w:rPr><w:i/><w:color w:val="C00000"/></w:rPr><w:t xml:space="preserve">closed</w:t></w:r>
  <w:r><w:t xml:space="preserve"> in January.</w:t></w:r></w:p>
</w:txbxContent></v:textbox></v:shape></w:pict></w:r>
  <w:r><w:t xml:space="preserve"> Please note this.</w:t></w:r></w:p>
<w:sectPr><w:headerReference w:type="default" r:id="header"/><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="8391" w:h="9000"/><w:pgMar w:top="1100" w:right="690" w:bottom="1100" w:left="690" w:header="500" w:footer="500" w:gutter="0"/></w:sectPr>
</w:body>
</w:document>
