package server

import (
	"embed"
	"net/http"
)

//go:embed page
var pageFiles embed.FS

// pagePolicy lets the page load nothing but its own files, and keeps its script from ever
// turning a string into markup.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

func (s *Server) routePage() {
	for path, name := range map[string]string{
		"/{$}": "page/page.html", "/page/page.css": "page/page.css", "/page/page.js": "page/page.js", "/page/icon.svg": "page/icon.svg",
	} {
		s.route(http.MethodGet, path, func(w http.ResponseWriter, r *http.Request) error {
			http.ServeFileFS(w, r, pageFiles, name)
			return nil
		})
	}
	s.route(http.MethodPost, "/page/translate", s.task(s.sideBySide))
}

// frontendSettings is what LibreTranslate's front ends ask for, and this server's page too.
func (s *Server) frontendSettings() map[string]any {
	const noLimit, typingPauseMillis = -1, 500
	needsKey := len(s.access.keys) > 0
	return map[string]any{
		"apiKeys": needsKey, "keyRequired": needsKey, "suggestions": false,
		"charLimit": noLimit, "frontendTimeout": typingPauseMillis,
		"filesTranslation": true, "supportedFilesFormat": fileExtensions(),
		"language": map[string]languageEntry{"source": s.pairs.entry(s.pairs[0].From), "target": s.pairs.entry(s.pairs[0].To)},
		// LibreTranslate does not have this.
		"maxBodyBytes": s.limits.MaxBody,
	}
}
