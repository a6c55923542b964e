package server

import (
	"context"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
	"unicode"

	"docmt"
)

// maxNameRunes is the length of the longest file name. A longer one loses its middle.
const maxNameRunes = 100

// translatedFile is the answer of /translate_file.
type translatedFile struct {
	URL   string   `json:"translatedFileUrl"`
	Notes []string `json:"notes,omitempty"`
}

func (s *Server) translateFile(ctx context.Context, r *request) (any, error) {
	documents, err := r.fileDocuments()
	if err != nil {
		return nil, err
	}
	pair, _, err := s.pairs.choose(r, documents)
	if err != nil {
		return nil, err
	}
	translations, err := translateAll(ctx, pair, documents, docmt.TextOptions{})
	if err != nil {
		return nil, err
	}
	link, err := s.offer(r.file.name, pair.To, translations[0])
	return translatedFile{URL: r.root.String() + "/" + link, Notes: r.notes.all()}, err
}

// offer stores the translation of a file, and returns its address below the server's root.
func (s *Server) offer(original, language, content string) (string, error) {
	extension := path.Ext(original)
	name := cleanFileName(strings.TrimSuffix(original, extension) + "_" + language + extension)
	secret, err := s.files.put(storedFile{name: name, content: content})
	return "download_file/" + secret + "." + url.PathEscape(name), err
}

// downloadFile asks for no key, since clients send none: the address holds a secret of its own.
func (s *Server) downloadFile(w http.ResponseWriter, r *http.Request) error {
	secret, _, _ := strings.Cut(r.PathValue("name"), ".")
	file, found := s.files.get(secret)
	if !found {
		return refuse(http.StatusNotFound, "there is no such file, or it has expired: translate it again")
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.name}))
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(file.content))
	return nil
}

// cleanFileName leaves a name that is safe to save under: with no folders, no hidden characters
// and none that a file system forbids.
func cleanFileName(name string) string {
	name = strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) || strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, name[strings.LastIndexAny(name, `/\`)+1:])
	if runes := []rune(name); len(runes) > maxNameRunes {
		name = string(runes[:maxNameRunes/2]) + string(runes[len(runes)-maxNameRunes/2:])
	}
	return name
}
