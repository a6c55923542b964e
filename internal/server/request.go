package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"
)

// request holds the parameters of a call, whether they came as JSON, as a form or in the address.
type request struct {
	Q            textList    `json:"q"`
	Source       string      `json:"source"`
	Target       string      `json:"target"`
	Format       string      `json:"format"`
	Alternatives json.Number `json:"alternatives"`
	Key          string      `json:"api_key"`

	// form holds every parameter of a form.
	form url.Values
	// file is nil unless one was uploaded.
	file *document
	// root is the server's address as the client sees it.
	root url.URL
	// notes gathers what the client should check in the translation.
	notes noteList
}

// textList is one text or a list of them, which decides the shape of the answer.
type textList struct {
	texts  []string
	isList bool
}

var errTooManyTexts = badRequest("Invalid request: q holds more than the limit of %d texts", maxTexts)

// UnmarshalJSON reads a list a text at a time, to stop at the limit.
func (l *textList) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if *l = (textList{isList: bytes.HasPrefix(data, []byte("["))}); l.isList {
		_, _ = decoder.Token() // the bracket
	}
	for decoder.More() {
		var text string
		if decoder.Decode(&text) != nil {
			return badRequest("Invalid request: q must be a string or a list of strings")
		}
		if l.texts = append(l.texts, text); len(l.texts) > maxTexts {
			return errTooManyTexts
		}
	}
	return nil
}

func (l *textList) isEmpty() bool { return len(l.texts) == 0 || !l.isList && l.texts[0] == "" }

// shaped returns values as a list if the texts came as one, and otherwise the only value.
func shaped[T any](l textList, values []T) any {
	if l.isList {
		return values
	}
	return values[0]
}

func mediaType(r *http.Request) string {
	name, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return name
}

// readRequest reads the body to its end, after which net/http notices a client that leaves.
func readRequest(r *http.Request, maxBody int64) (*request, error) {
	parsed := &request{root: url.URL{Scheme: "http", Host: r.Host}}
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		parsed.root.Scheme = "https"
	}
	var err error
	if name := mediaType(r); name == "application/json" || strings.HasSuffix(name, "+json") {
		err = parsed.readJSON(r.Body)
	} else {
		err = parsed.readForm(r, maxBody)
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge(maxBody)
	}
	if _, refused := errors.AsType[refusalError](err); err != nil && !refused {
		err = badRequest("Invalid request: %v", err)
	}
	if bearer, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		parsed.Key = cmp.Or(parsed.Key, bearer)
	}
	return parsed, err
}

func (p *request) readJSON(body io.Reader) error {
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	if !utf8.Valid(data) { // the decoder would replace the bad bytes silently
		return errors.New("the body is not UTF-8")
	}
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), p)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return badRequest("Invalid request: %s must not be a JSON %s", cmp.Or(wrong.Field, "the body"), wrong.Value)
	}
	return err
}

func (p *request) readForm(r *http.Request, maxBody int64) error {
	if err := r.ParseForm(); err != nil {
		return err
	}
	// With room for the whole body, nothing is written to disk.
	err := r.ParseMultipartForm(maxBody)
	isMultipart := err == nil
	if !isMultipart && !errors.Is(err, http.ErrNotMultipart) {
		return err
	}
	unread, err := io.Copy(io.Discard, r.Body)
	if err != nil {
		return err
	}
	if unread > 0 && !isMultipart {
		return refuse(http.StatusUnsupportedMediaType, "Invalid request: the Content-Type must be that of JSON or of a form")
	}
	form := r.Form
	if len(form["q"]) > maxTexts {
		return errTooManyTexts
	}
	p.form, p.Q = form, textList{texts: form["q"], isList: len(form["q"]) > 1}
	p.Source, p.Target, p.Format = form.Get("source"), form.Get("target"), form.Get("format")
	p.Alternatives, p.Key = json.Number(form.Get("alternatives")), form.Get("api_key")
	if isMultipart {
		return p.readUpload(r)
	}
	return nil
}

func (p *request) readUpload(r *http.Request) error {
	switch uploads := len(r.MultipartForm.File["file"]); {
	case uploads == 0:
		return nil
	case uploads > 1:
		return errors.New("send one file at a time")
	}
	file, header, err := r.FormFile("file")
	if err != nil {
		return err
	}
	defer file.Close()
	p.file = &document{name: cleanFileName(header.Filename), encoding: p.form.Get("encoding"), bytes: make([]byte, header.Size)}
	_, err = io.ReadFull(file, p.file.bytes)
	return err
}
