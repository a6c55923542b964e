package server

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const anyOrigin = "*"

// access decides who may use the server.
type access struct {
	// keys holds hashes, so that the time of a look-up tells nothing of a key.
	keys        map[[sha256.Size]byte]bool
	hosts       []string
	origins     []string
	crossOrigin *http.CrossOriginProtection
}

func newAccess(config Config) (*access, error) {
	a := &access{keys: map[[sha256.Size]byte]bool{}, hosts: []string{"localhost"}, crossOrigin: http.NewCrossOriginProtection()}
	for _, key := range config.Keys {
		a.keys[sha256.Sum256([]byte(key))] = true
	}
	for _, host := range config.Hosts {
		if host == "" || strings.Contains(host, "/") {
			return nil, fmt.Errorf("%q is not a host name, such as mt.example.org", host)
		}
		a.hosts = append(a.hosts, hostName(host))
	}
	for _, origin := range config.Origins {
		origin = strings.ToLower(strings.TrimSuffix(origin, "/"))
		if origin != anyOrigin && a.crossOrigin.AddTrustedOrigin(origin) != nil {
			return nil, fmt.Errorf("%q is not an origin, such as https://app.example.org", origin)
		}
		a.origins = append(a.origins, origin)
	}
	return a, nil
}

func hostName(host string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: host}).Hostname(), "."))
}

// checkCaller keeps web sites from using the server through their visitors' browsers. For an
// origin that is allowed, it adds the headers that let a script read the answer.
func (a *access) checkCaller(header http.Header, r *http.Request) error {
	if host := hostName(r.Host); !a.answersTo(host) {
		return refuse(http.StatusForbidden, "this server does not answer to the name %q: see --allow-host", host)
	}
	header.Set("Vary", "Origin")
	origin := r.Header.Get("Origin")
	if origin != "" && (slices.Contains(a.origins, origin) || slices.Contains(a.origins, anyOrigin)) {
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
		header.Set("Access-Control-Expose-Headers", "Content-Disposition, Retry-After")
		header.Set("Access-Control-Max-Age", "3600")
		return nil
	}
	if a.crossOrigin.Check(r) != nil {
		return refuse(http.StatusForbidden, "this server takes no requests from pages of %q: see --allow-origin", origin)
	}
	return nil
}

// answersTo guards against DNS rebinding, in which a site points its own name at this server.
// That gains the site nothing if it needs a key.
func (a *access) answersTo(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || len(a.keys) > 0 || slices.Contains(a.hosts, host)
}

// checkKey gives the statuses that LibreTranslate does.
func (a *access) checkKey(key string) error {
	switch {
	case len(a.keys) == 0 || a.keys[sha256.Sum256([]byte(key))]:
		return nil
	case key == "":
		return missing("api_key")
	default:
		return refuse(http.StatusForbidden, "Invalid API key")
	}
}
