package markup

import (
	"strings"

	"golang.org/x/net/html/atom"
)

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

var (
	inlineElements = setOf(`a abbr acronym b bdi bdo big br cite code data del dfn em font i img input ins kbd label mark math
		meter nobr output picture progress q ruby s samp slot small source span strike strong sub sup svg time tt u var wbr`)
	voidElements = setOf(`area base br col embed hr img input link meta param source track wbr`)
	// rawElements hold text in which there are no tags.
	rawElements     = setOf(`iframe noembed noframes plaintext script style textarea title xmp`)
	literalElements = setOf(`code iframe kbd math noembed noframes plaintext pre samp script style svg textarea tt var xmp`)

	// endedBy holds, for an element whose end tag may be left out, the start tags that end it.
	endedBy = map[string]map[string]bool{
		"a": setOf(`a`), "li": setOf(`li`), "dt": setOf(`dt dd`), "dd": setOf(`dt dd`), "rt": setOf(`rt rp`), "rp": setOf(`rt rp`),
		"option": setOf(`option optgroup`), "optgroup": setOf(`optgroup`), "head": setOf(`body`),
		"td": cellEnders, "th": cellEnders, "caption": cellEnders, "colgroup": cellEnders,
		"tr": setOf(`tr tbody tfoot`), "thead": setOf(`tbody tfoot`), "tbody": setOf(`tbody tfoot`),
		"p": setOf(`address article aside blockquote center dd details dialog div dl dt fieldset figcaption figure footer form
			h1 h2 h3 h4 h5 h6 header hgroup hr li main menu nav ol p pre search section table tbody td tfoot th tr ul`),
	}
	cellEnders = setOf(`td th tr thead tbody tfoot`)
)

// isInline reports whether an element may stand inside a sentence. So may those that HTML does not know.
func isInline(name string) bool { return inlineElements[name] || atom.Lookup([]byte(name)) == 0 }
