package catalog

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// modelExtensions are those of the files that a conversion can depend on.
var modelExtensions = []string{".safetensors", ".bin", ".json", ".model", ".spm"}

// ConvertedDir returns an existing folder in docmt's cache for what is derived from the model
// in modelDir. Once any of the model's files changes, the folder is a new, empty one.
func ConvertedDir(modelDir string) (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	parent, err := convertedParent(cache, modelDir)
	if err != nil {
		return "", err
	}
	version, err := fingerprint(modelDir)
	if err != nil {
		return "", err
	}
	versions, _ := os.ReadDir(parent) // there is none before the first conversion
	for _, old := range versions {
		if old.Name() != version {
			_ = os.RemoveAll(filepath.Join(parent, old.Name())) // Windows refuses while it is in use
		}
	}
	dir := filepath.Join(parent, version)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", fmt.Errorf("%w: set %s to a folder that can be written", err, CacheVariable)
	}
	return dir, nil
}

// convertedParent depends on modelDir's path alone, so it is known after the model is gone.
func convertedParent(cache, modelDir string) (string, error) {
	path, err := filepath.Abs(modelDir)
	if err != nil {
		return "", err
	}
	return filepath.Join(cache, "converted", fmt.Sprintf("%.8x", sha256.Sum256([]byte(path)))), nil
}

// fingerprint goes by sizes and times, since reading the weights would slow every start.
func fingerprint(modelDir string) (string, error) {
	entries, err := os.ReadDir(modelDir)
	if err != nil {
		return "", err
	}
	digest := sha256.New()
	for _, entry := range entries {
		info, err := os.Stat(filepath.Join(modelDir, entry.Name()))
		if err == nil && slices.Contains(modelExtensions, filepath.Ext(entry.Name())) {
			fmt.Fprintln(digest, entry.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%.8x", digest.Sum(nil)), nil
}

func (c *Catalog) removeConverted(modelDir string) error {
	parent, err := convertedParent(c.cacheDir, modelDir)
	if err != nil {
		return err
	}
	return os.RemoveAll(parent)
}
