package server

import (
	"mime"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	englishText = "The old woman had kept the lighthouse for thirty years, and she knew every step of the stairs."
	germanText  = "Die alte Frau hatte den Leuchtturm dreißig Jahre lang gehütet, und sie kannte jede Stufe der Treppe."
)

func TestTranslate(t *testing.T) {
	s := newTestServer(t, Config{})
	for name, c := range map[string]struct{ body, want string }{
		"JSON":            {`{"q": "Hi.\n\nGo.\n", "source": "en", "target": "de", "api_key": "", "format": null}`, `{"translatedText": "HI.\n\nGO.\n"}`},
		"a form":          {`q=a+%26+b&source=EN&target=de-AT`, `{"translatedText": "A & B"}`},
		"a list":          {`{"q": ["Hi.", ""], "source": "en", "target": "de"}`, `{"translatedText": ["HI.", ""]}`},
		"a list of one":   {`{"q": ["Hi."], "source": "en", "target": "de"}`, `{"translatedText": ["HI."]}`},
		"a repeated q":    {`q=a&q=b&source=en&target=de`, `{"translatedText": ["A", "B"]}`},
		"HTML":            {`{"q": "<b>Hi</b> &lt;you&gt;<script>x</script>", "source": "en", "target": "de", "format": "html"}`, `{"translatedText": "<b>HI</b> &lt;YOU&gt;<script>x</script>"}`},
		"its own context": {`{"q": ["Hi. Count.", "Count."], "source": "en", "target": "de"}`, `{"translatedText": ["HI. AFTER 1.", "AFTER 0."]}`},
		"another pair":    {`q=Hi.+Count.&source=en&target=fr`, `{"translatedText": "HI. AFTER 0."}`},
		"one language":    {`q=Hi.&source=en&target=en&alternatives=1`, `{"translatedText": "Hi.", "alternatives": []}`},
		"alternatives":    {`q=Hi.%0A%0AGo.&source=en&target=de&alternatives=3`, `{"translatedText": "HI.\n\nGO.", "alternatives": ["hi.\n\ngo."]}`},
		"those of a list": {`{"q": ["Hi.", "1"], "source": "en", "target": "de", "alternatives": "1"}`, `{"translatedText": ["HI.", "1"], "alternatives": [["hi."], []]}`},
		"a warning": {
			`q=Warn+sesame.&source=en&target=de&alternatives=1`,
			`{"translatedText": "WARN SESAME.", "alternatives": ["warn sesame."], "notes": ["check this text=\"Warn sesame.\""]}`,
		},
		"detection": {
			`{"q": ["` + englishText + `"], "source": "auto", "target": "de"}`,
			`{"translatedText": ["` + strings.ToUpper(englishText) + `"], "detectedLanguage": [{"language": "en", "confidence": 100}]}`,
		},
		"nothing to detect": {`q=12&source=auto&target=de`, `{"translatedText": "12", "detectedLanguage": {"language": "en", "confidence": 0}}`},
		"the target detected": {
			`q=` + germanText + `&source=auto&target=de`,
			`{"translatedText": "` + germanText + `", "detectedLanguage": {"language": "de", "confidence": 100}}`,
		},
	} {
		t.Run(name, func(t *testing.T) { assert.JSONEq(t, c.want, s.post("/translate", c.body).Body.String()) })
	}
	assert.JSONEq(t, `{"translatedText": "A"}`, s.post("/translate?q=a&source=en&target=de", "").Body.String())
}

func TestBadRequests(t *testing.T) {
	s := newTestServer(t, Config{})
	for body, want := range map[string]string{
		`source=en&target=de`:                     "Invalid request: missing q parameter",
		`{"q": "", "source": "en"}`:               "missing q",
		`{"q": [], "source": "en"}`:               "missing q",
		`{"q": null}`:                             "missing q",
		`q=a&target=de`:                           "missing source",
		`q=a&source=en`:                           "missing target",
		`q=a&source=en&target=xx`:                 "xx is not supported",
		`q=a&source=de&target=en`:                 "English (en) is not available as a target language from German (de)",
		`q=a&source=auto&target=en`:               "en is not supported as a target",
		`q=Καλημέρα&source=auto&target=de`:        "seems to be in Greek",
		`q=a&source=en&target=de&format=pdf`:      "pdf format is not supported",
		`q=a&source=en&target=de&alternatives=11`: "<= 10",
		`q=a&source=en&target=de&alternatives=x`:  "whole number",
		`q=a&q=%FF&source=en&target=de`:           "q[1]: line 1: not UTF-8 text",
		`q=%`:                                     "invalid URL escape",
		`{"q": [1]}`:                              "q must be a string or a list of strings",
		`{"source": 1}`:                           "source must not be a JSON number",
		`["a"]`:                                   "the body must not be a JSON array",
		`{"q": "a"`:                               "unexpected end",
		"{\"q\": \"\xff\"}":                       "not UTF-8",
		`{"q": [` + strings.Repeat(`"",`, maxTexts) + `""]}`: "limit of 10000 texts",
	} {
		assert.Contains(t, refusal(t, s.post("/translate", body), http.StatusBadRequest), want, "%.50s", body)
	}
	refusal(t, s.do(s.request(http.MethodPost, "/translate", "text/plain", "{}")), http.StatusUnsupportedMediaType)
	refusal(t, s.get("/translate"), http.StatusMethodNotAllowed)
	refusal(t, s.get("/nowhere"), http.StatusNotFound)
	assert.NotContains(t, refusal(t, s.do(s.text("Fail.")), http.StatusInternalServerError), "fire")
}

func TestWhatTheServerSaysOfItself(t *testing.T) {
	s := newTestServer(t, Config{Keys: []string{"k"}})
	assert.JSONEq(t, `{"status": "ok"}`, s.get("/health").Body.String())
	assert.JSONEq(t, `[
		{"code": "de", "name": "German", "targets": []}, {"code": "en", "name": "English", "targets": ["de", "fr"]},
		{"code": "fr", "name": "French", "targets": []}, {"code": "ru", "name": "Russian", "targets": ["de"]}]`, s.get("/languages").Body.String())
	settings := decode[map[string]any](t, s.get("/frontend/settings"), http.StatusOK)
	assert.Equal(t, true, settings["keyRequired"])
	assert.Contains(t, settings["supportedFilesFormat"], ".txt")
	assert.Equal(t, "ru", decode[[]detection](t, s.post("/detect", "api_key=k&q=Привет"), http.StatusOK)[0].Language)
}

func TestNewRefusesWhatCannotBeServed(t *testing.T) {
	pair := Pair{From: "en", To: "de"}
	for want, config := range map[string]Config{
		"no language pair": {},
		"two systems":      {Pairs: []Pair{pair, pair}},
		"not an origin":    {Pairs: []Pair{pair}, Origins: []string{"example.org"}},
		"not a host name":  {Pairs: []Pair{pair}, Hosts: []string{"https://example.org"}},
	} {
		_, err := New(config)
		assert.ErrorContains(t, err, want)
	}
}

// link uploads a file in English, and returns the path of its German translation.
func (s testServer) link(name, content string, fields ...string) string {
	s.t.Helper()
	answer := s.upload("/translate_file", name, content, append(fields, "source=en", "target=de")...)
	path, found := strings.CutPrefix(decode[translatedFile](s.t, answer, http.StatusOK).URL, root)
	require.True(s.t, found)
	return path
}

func TestTranslateFile(t *testing.T) {
	s := newTestServer(t, Config{})
	for name, want := range map[string]string{
		"story.TXT":                       "story_de.TXT",
		`C:\letters\..\Grüße 100%; #.txt`: "Grüße 100%; #_de.txt",
		"<b>\"\u202Ea.txt":                "_b___a_de.txt",
		strings.Repeat("я", 500) + ".txt": strings.Repeat("я", maxNameRunes-7) + "_de.txt",
	} {
		file := s.get(s.link(name, "Hi.\r\n"))
		assert.Equal(t, "HI.\r\n", file.Body.String())
		disposition, parameters, err := mime.ParseMediaType(file.Header().Get("Content-Disposition"))
		require.NoError(t, err)
		assert.Equal(t, []string{"attachment", want}, []string{disposition, parameters["filename"]})
	}
	page := s.get(s.link("a.html", "<p>Hi.</p><script>x</script>"))
	assert.Equal(t, "application/octet-stream", page.Header().Get("Content-Type"))
	assert.Equal(t, "CAFÉ", s.get(s.link("a.txt", "caf\xe9", "encoding=windows-1252")).Body.String())

	for name, want := range map[string]string{"a.pdf": "file format not supported", "a.txt": "the encoding parameter", "a.docx": "a.docx"} {
		assert.Contains(t, refusal(t, s.upload("/translate_file", name, "caf\xe9", "source=en", "target=de"), http.StatusBadRequest), want)
	}
	assert.Contains(t, refusal(t, s.post("/translate_file", "source=en&target=de"), http.StatusBadRequest), "missing file")
	refusal(t, s.get("/download_file/guess.a_de.txt"), http.StatusNotFound)
}

func TestFilesAreKeptWithinBounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, Config{Limits: Limits{MaxStored: 2*fileOverhead + 10}})
		first, second, third := s.link("a.txt", "a"), s.link("a.txt", "b"), s.link("a.txt", "c")
		refusal(t, s.get(first), http.StatusNotFound)
		assert.Equal(t, "BC", s.get(second).Body.String()+s.get(third).Body.String())
		refusal(t, s.upload("/translate_file", "a.txt", strings.Repeat("a", 2*fileOverhead), "source=en", "target=de"), http.StatusRequestEntityTooLarge)

		time.Sleep(fileLifetime)
		synctest.Wait()
		refusal(t, s.get(third), http.StatusNotFound)
		assert.Zero(t, s.files.size)
	})
}

func TestThePageShowsWhatContextChanged(t *testing.T) {
	s := newTestServer(t, Config{})
	assert.JSONEq(t, `{"from": "en", "to": "de", "usesContext": true, "text": "HI.\n\nAFTER 1.", "blocks": [
		[{"source": "Hi.", "translation": [{"Text": "HI.", "Marked": false}]}],
		[{"source": "Count.",
			"translation": [{"Text": "AFTER ", "Marked": false}, {"Text": "1", "Marked": true}, {"Text": ".", "Marked": false}],
			"withoutContext": [{"Text": "AFTER ", "Marked": false}, {"Text": "0", "Marked": true}, {"Text": ".", "Marked": false}]}]]}`,
		s.post("/page/translate", "q=Hi.%0A%0ACount.&source=en&target=de&compare=on").Body.String())

	v := decode[view](t, s.upload("/page/translate", "a.txt", "Hi. Count.", "source=en", "target=de"), http.StatusOK)
	assert.Empty(t, v.Blocks[0][1].WithoutContext)
	assert.Equal(t, "HI. AFTER 1.", s.get("/"+v.Link).Body.String())

	for _, path := range []string{"/", "/page/page.js", "/page/page.css", "/page/icon.svg"} {
		file := s.get(path)
		assert.Equal(t, http.StatusOK, file.Code, path)
		assert.Contains(t, file.Header().Get("Content-Security-Policy"), "default-src 'none'")
	}
}

func FuzzTranslate(f *testing.F) {
	f.Add(jsonType, `{"q": ["Hi.", null], "source": "auto", "target": "de", "alternatives": 2}`)
	f.Add(formType, "q=Hi.&source=en&target=de")
	f.Add("multipart/form-data; boundary=x", "--x\r\nContent-Disposition: form-data; name=file; filename=a.txt\r\n\r\nHi.\r\n--x--\r\n")
	f.Fuzz(func(t *testing.T, contentType, body string) {
		s := newTestServer(t, Config{})
		close(s.release)
		for _, path := range []string{"/translate", "/page/translate"} {
			w := s.do(s.request(http.MethodPost, path, contentType, body))
			decode[map[string]any](t, w, w.Code)
			assert.True(t, w.Code < http.StatusInternalServerError || strings.Contains(body, "Fail"), w.Body.String())
		}
	})
}
