package xmltree_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus/format/internal/xmltree"
)

const sample = "<?xml version='1.0'?>\r\n<!DOCTYPE a><p:a xmlns:p='urn:p' p:k = 'v'>x &amp; <![CDATA[<y>]]><!-- c --><p:b\r\n/></p:a >\n"

func TestReadsNamesAndText(t *testing.T) {
	tree, err := new(xmltree.Parser).Parse(sample)
	require.NoError(t, err)
	root := tree.Root()
	assert.Equal(t, "v", root.Attribute("k"))
	assert.Equal(t, "x & <y>", root.InnerText())
	assert.Equal(t, 2, root.Child("b").Line)
	assert.Empty(t, root.Child("none").Child("b").Attribute("k"))
}

func TestEditsTouchNothingElse(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		edit                func(*xmltree.Node)
	}{
		{"new attribute", `<a k='1' />`, `<a k='1' n="&lt;&quot;&#10;" />`, func(n *xmltree.Node) { n.SetAttribute("n", "<\"\n") }},
		{"changed attribute", `<a j=" k='0'" k = '1'/>`, `<a j=" k='0'" k = "2"/>`, func(n *xmltree.Node) { n.SetAttribute("k", "2") }},
		{"same attribute", `<a k='1'/>`, `<a k='1'/>`, func(n *xmltree.Node) { n.SetAttribute("k", "1") }},
		{"removed attribute", `<a k='1' j='2'/>`, `<a j='2'/>`, func(n *xmltree.Node) { n.SetAttribute("k", "") }},
		{"filled element", `<p:a xmlns:p="u"/>`, `<p:a xmlns:p="u"><p:b>]]&gt;&amp;</p:b></p:a>`, func(n *xmltree.Node) {
			n.Children = append(n.Children, n.NewElement("b", xmltree.NewText("]]>\x01&")))
		}},
		{"encoding", `<?xml version="1.0" encoding='UTF-16'?><a/>`, `<?xml version="1.0" encoding='UTF-8'?><a/>`, func(*xmltree.Node) {}},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree, err := new(xmltree.Parser).Parse(c.before)
			require.NoError(t, err)
			c.edit(tree.Root())
			assert.Equal(t, c.after, tree.String())
		})
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"<a>\n</b>":                            "line 2: bad XML",
		"<a>":                                  "unexpected EOF",
		strings.Repeat("<", xmltree.MaxTags+1): "limit of 4000000 tags",
		"words":                                "no element",
		strings.Repeat("<a>", 100_000):         "nested more deeply",
		`<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>`: "entity &b;",
	} {
		_, err := new(xmltree.Parser).Parse(text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := new(xmltree.Parser).Parse(text)
		if err != nil || xmltree.DeclaredEncoding.MatchString(text) {
			return
		}
		require.Equal(t, text, tree.String())
		root := tree.Root()
		root.SetAttribute("added", text)
		root.Children = append(root.Children, root.NewElement("added", xmltree.NewText(text)))
		_, err = new(xmltree.Parser).Parse(tree.String())
		require.NoError(t, err)
	})
}
