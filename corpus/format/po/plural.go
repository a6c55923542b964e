package po

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"
)

const slavicFew = `n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20)`

// usualRules gives the Plural-Forms that catalogs of these languages have.
var usualRules = []struct{ languages, rule string }{
	{"id ja km ko lo ms my th vi zh", `nplurals=1; plural=0;`},
	{"af az bg ca da de el en eo es et eu fi fo gl he hu it ka kk ml mn nb ne nl nn no pt sq sv sw ta te tr ur", `nplurals=2; plural=(n != 1);`},
	{"am bn fa fr gu hi hy kn oc pt-BR", `nplurals=2; plural=(n > 1);`},
	{"is mk", `nplurals=2; plural=(n%10!=1 || n%100==11);`},
	{"be bs hr ru sr uk", `nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : ` + slavicFew + ` ? 1 : 2);`},
	{"pl", `nplurals=3; plural=(n==1 ? 0 : ` + slavicFew + ` ? 1 : 2);`},
	{"cs sk", `nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);`},
	{"ga", `nplurals=3; plural=(n==1 ? 0 : n==2 ? 1 : 2);`},
	{"lt", `nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2);`},
	{"lv", `nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2);`},
	{"ro", `nplurals=3; plural=(n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2);`},
	{"sl", `nplurals=4; plural=(n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3);`},
	{"ar", `nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5);`},
}

// usualRule returns "" for a language that is not listed.
func usualRule(lang string) string {
	tag := language.Make(lang)
	base, _ := tag.Base()
	for _, name := range []string{tag.String(), base.String()} {
		for _, usual := range usualRules {
			if slices.Contains(strings.Fields(usual.languages), name) {
				return usual.rule
			}
		}
	}
	return ""
}

// pluralForm lists the small numbers that take one form, with 0 last since it is the least typical.
type pluralForm []int

// pluralRule bounds the number of forms, and the length and so the nesting of the expression.
var pluralRule = regexp.MustCompile(`^nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]{1,1000})(?:;|$)`)

func parsePluralForms(rule string) ([]pluralForm, error) {
	const largest = 200
	m := pluralRule.FindStringSubmatch(rule)
	if m == nil {
		return nil, fmt.Errorf("cannot read the header's Plural-Forms %.80q", rule)
	}
	count, _ := strconv.Atoi(m[1])
	forms := make([]pluralForm, count)
	for i := 1; i <= largest; i++ {
		n := i % largest
		form, ok := evaluate(m[2], n)
		if !ok || form < 0 || form >= count {
			return nil, fmt.Errorf("the header's Plural-Forms %.80q gives no form for n = %d", rule, n)
		}
		forms[form] = append(forms[form], n)
	}
	return forms, nil
}

// source returns the wording of a message that a form translates. The singular will not do for a
// form that counts other numbers too, such as Russian's for 1 and 21, if it spells out its number.
func (f pluralForm) source(e *entry) (text string, examples []int) {
	if !slices.Contains(f, 1) {
		return e.plural, f
	}
	onlyOne := slices.Max(f) == 1
	if onlyOne || !slices.Contains(f, 2) && len(placeholders(e.id)) == len(placeholders(e.plural)) {
		return e.id, f[:1]
	}
	return e.plural, f[1:]
}
