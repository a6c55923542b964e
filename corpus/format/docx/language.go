package docx

import (
	"golang.org/x/text/language"

	"docmt/corpus/format/internal/xmltree"
)

// setLanguage changes the proofing language wherever a part names one, so that the translation is
// hyphenated and spell-checked as what it is.
func setLanguage(root *xmltree.Node, lang string) {
	tag, err := language.Parse(lang)
	if err != nil {
		return
	}
	attribute, value := languageAttribute(tag)
	for n := range root.All() {
		if n.Name.Space == root.Name.Space && n.Name.Local == "lang" && n.Attribute(attribute) != "" {
			n.SetAttribute(n.Prefix()+attribute, value)
		}
	}
}

// languageAttribute follows Word, which keeps a language for each of three kinds of script and
// knows languages only with their regions.
func languageAttribute(tag language.Tag) (name, value string) {
	base, _ := tag.Base()
	region, _ := tag.Region()
	value = base.String() + "-" + region.String()
	switch script, _ := tag.Script(); script.String() {
	case "Hans", "Hant", "Jpan", "Kore":
		return "eastAsia", value
	case "Arab", "Hebr", "Thai", "Deva":
		return "bidi", value
	default:
		return "val", value
	}
}
