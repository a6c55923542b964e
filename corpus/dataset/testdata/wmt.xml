<?xml version='1.0' encoding='utf-8'?>
<dataset id="sample">
  <collection id="general">
    <doc id="lamp" origlang="en" domain="news">
      <src lang="en">
        <p>
          <seg id="1">The lamp is new.</seg>
          <seg id="2">It came from Smith &amp; Sons.</seg>
        </p>
      </src>
      <ref lang="de" translator="A">
        <p>
          <seg id="1">Die Lampe ist neu.</seg>
          <seg id="2">Sie kam von Smith &amp; Sons.</seg>
        </p>
      </ref>
      <hyp lang="de" system="Literal">
        <p>
          <seg id="2">Es kam von Smith &amp; Sons.</seg>
          <seg id="1">Die Lampe ist neu.</seg>
        </p>
      </hyp>
    </doc>
    <doc id="untranslated" origlang="en">
      <src lang="en"><p><seg id="1">Nobody translated this.</seg></p></src>
      <hyp lang="de" system="Literal"><p><seg id="1">Niemand übersetzte das.</seg></p></hyp>
    </doc>
    <doc id="tree" origlang="en" domain="social">
      <src lang="en"><p><seg id="1">The tree is old.</seg></p></src>
      <ref lang="de" translator="A"><p><seg id="1">Der Baum ist alt.</seg></p></ref>
      <ref lang="de" translator="B"><p><seg id="1">Der Baum ist schon älter.</seg></p></ref>
      <hyp lang="de" system="Literal"><p><seg id="1"/></p></hyp>
    </doc>
  </collection>
  <collection id="suites">
    <doc id="probe" origlang="en" testsuite="pronouns">
      <src lang="en"><p><seg id="1">It is.</seg></p></src>
      <ref lang="de" translator="A"><p><seg id="1">Es ist.</seg></p></ref>
    </doc>
  </collection>
</dataset>
