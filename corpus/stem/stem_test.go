package stem

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestStem(t *testing.T) {
	for _, c := range []struct{ lang, word, want string }{
		{"en", "running", "run"},
		{"de", "häusern", "haus"},
		{"fr", "chevaux", "cheval"},
		{"ru", "книгами", "книг"},
		{"ru", "ёлками", "елк"},
		{"zz", "running", "running"},
	} {
		assert.Equal(t, c.want, For(c.lang).Stem(c.word))
	}
}
