package suite

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rs/zerolog"
	"go.yaml.in/yaml/v3"

	"docmt/internal/atomicfile"
)

//go:embed published.yaml
var publishedYAML []byte

// Published is a well-known suite in its authors' repository.
type Published struct {
	Name       string
	About      string
	Repository string
	Commit     string
	Folder     string
	// Files gives the SHA-256 of each file, by its path below Folder.
	Files map[string]string
}

// Catalog lists the suites that can be fetched by name.
func Catalog() ([]Published, error) {
	var catalog []Published
	err := yaml.Unmarshal(publishedYAML, &catalog)
	return catalog, err
}

// GitHub serves files as URL/REPOSITORY/COMMIT/PATH.
const GitHub = "https://raw.githubusercontent.com"

// downloadTimeout lets the largest file, of a few MB, arrive over a slow line.
const downloadTimeout = 10 * time.Minute

// Mirror fetches published suites.
type Mirror struct {
	// URL is GitHub, or a server with the same paths.
	URL string
	// Cache is the folder that keeps the files.
	Cache string
}

// Fetch returns a folder for Load that holds the suite. It downloads the files that are missing
// or damaged, and needs no network if there are none.
func (m Mirror) Fetch(ctx context.Context, p Published) (folder string, err error) {
	folder = filepath.Join(m.Cache, p.Name, p.Commit)
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		path := filepath.Join(folder, name)
		if isIntact(path, p.Files[name]) {
			continue
		}
		address, err := url.JoinPath(m.URL, p.Repository, p.Commit, p.Folder, name)
		if err == nil {
			zerolog.Ctx(ctx).Info().Msgf("downloading %s from %s", name, p.Repository)
			err = download(ctx, address, path, p.Files[name])
		}
		if err != nil {
			return "", fmt.Errorf("cannot download %s of the suite %s: %w", name, p.Name, err)
		}
	}
	return folder, nil
}

func isIntact(path, checksum string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return copyChecked(io.Discard, file, checksum) == nil
}

func download(ctx context.Context, address, path, checksum string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return copyChecked(w, response.Body, checksum) })
}

func copyChecked(w io.Writer, r io.Reader, checksum string) error {
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(w, hash), io.LimitReader(r, MaxFileBytes)); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != checksum {
		return fmt.Errorf("its SHA-256 is %s, but the published file's is %s", got, checksum)
	}
	return nil
}
