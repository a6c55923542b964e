package dataset

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// listFiles turns files, folders and prefixes into files, each folder's in the order of their names.
func listFiles(paths []string) ([]input, error) {
	var all []input
	seen := map[string]int{}
	for argument, path := range paths {
		found, err := listPath(path)
		if err != nil {
			return nil, err
		}
		for _, in := range found {
			if earlier, ok := seen[absolute(in.path)]; ok {
				return nil, fmt.Errorf("%s is given twice, by %s and by %s", in.path, paths[earlier], path)
			}
			seen[absolute(in.path)], in.argument = argument, argument
			all = append(all, in)
		}
	}
	return all, nil
}

func listPath(path string) ([]input, error) {
	grandparent := filepath.Dir(filepath.Dir(absolute(path)))
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return listPrefix(path, grandparent)
	case err != nil:
		return nil, err
	case info.IsDir():
		return listFolder(path, "")
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: a corpus is read more than once, so it must be a file, not a pipe or a device", path)
	}
	return []input{{path: path, top: grandparent, named: true}}, nil
}

func listPrefix(path, top string) ([]input, error) {
	folder, prefix := filepath.Split(strings.TrimSuffix(path, "."))
	entries, _ := os.ReadDir(filepath.Clean(folder)) // without the folder, nothing has the prefix
	var found []input
	for _, entry := range entries {
		if below, ok := strings.CutPrefix(entry.Name(), prefix+"."); ok && prefix != "" && !entry.IsDir() {
			found = append(found, input{path: folder + entry.Name(), below: below, top: top})
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s: no such file or folder, and no file has it as a prefix", path)
	}
	return found, nil
}

// listFolder follows symbolic links, by which large corpora are often gathered. The operating
// system's limit on links in one path ends a loop with an error.
func listFolder(root, below string) ([]input, error) {
	entries, err := os.ReadDir(filepath.Join(root, below))
	if err != nil {
		return nil, err
	}
	var found []input
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		in := input{below: filepath.Join(below, entry.Name()), top: filepath.Dir(absolute(root)), inFolder: true}
		in.path = filepath.Join(root, in.below)
		switch info, err := os.Stat(in.path); {
		case err != nil:
			return nil, err
		case info.IsDir():
			inner, err := listFolder(root, in.below)
			if err != nil {
				return nil, err
			}
			found = append(found, inner...)
		case info.Mode().IsRegular():
			found = append(found, in)
		}
	}
	return found, nil
}

// absolute falls back on the path itself, which fails to open if there is no working directory.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
