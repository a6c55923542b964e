<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:comments xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:comment w:id="0" w:author="Editor"><w:p><w:r><w:annotationRef/></w:r>
  <w:r><w:t xml:space="preserve">Is this number correct?</w:t></w:r></w:p>
</w:comment>
</w:comments>
