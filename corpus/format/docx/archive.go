package docx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"docmt/corpus"
	"docmt/corpus/format/internal/xmltree"
)

// Limits on what an archive unpacks to. They are checked against the sizes that it declares, to
// which package zip holds it.
const (
	maxUnpackedBytes = 1 << 30
	// maxXMLBytes is for the parts that are parsed, together.
	maxXMLBytes = 128 << 20
)

// oleSignature starts the files of Word 97, and encrypted ones of later versions.
const oleSignature = "\xD0\xCF\x11\xE0"

// archive is the zip file that holds a document's parts.
type archive struct {
	stored []byte
	zip    *zip.Reader
	// files has its keys in lower case, since the names of parts ignore case.
	files map[string]*zip.File
	// trees are the parts that were parsed, and texts what they were parsed from.
	trees    map[*zip.File]*xmltree.Node
	texts    map[*zip.File]string
	parser   xmltree.Parser
	xmlBytes uint64
}

func openArchive(stored []byte) (*archive, error) {
	if bytes.HasPrefix(stored, []byte(oleSignature)) {
		return nil, errors.New("is protected by a password, or is in the old .doc format: save it from Word as a .docx with no password")
	}
	reader, err := zip.NewReader(bytes.NewReader(stored), int64(len(stored)))
	if err != nil {
		return nil, fmt.Errorf("is not a DOCX file, or is damaged: %w", err)
	}
	a := &archive{stored: stored, zip: reader, files: map[string]*zip.File{}, trees: map[*zip.File]*xmltree.Node{}, texts: map[*zip.File]string{}}
	var total uint64
	for _, file := range reader.File {
		if total += min(max(file.UncompressedSize64, file.CompressedSize64), maxUnpackedBytes+1); total > maxUnpackedBytes {
			return nil, fmt.Errorf("unpacks to more than the limit of %d MiB", maxUnpackedBytes>>20)
		}
		a.files[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	return a, nil
}

// parse returns the root element of a part. It returns nil if the archive lacks the part, or if
// that was parsed before.
func (a *archive) parse(name string) (*xmltree.Node, error) {
	file := a.files[strings.ToLower(name)]
	if file == nil || a.trees[file] != nil {
		return nil, nil
	}
	if a.xmlBytes += file.UncompressedSize64; a.xmlBytes > maxXMLBytes {
		return nil, fmt.Errorf("%s: the text unpacks to more than the limit of %d MiB", name, maxXMLBytes>>20)
	}
	text, err := readText(file)
	if err != nil {
		return nil, err
	}
	tree, err := a.parser.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	a.trees[file], a.texts[file] = tree, text
	return tree.Root(), nil
}

func readText(file *zip.File) (string, error) {
	packed, err := file.Open()
	if err != nil {
		return "", fmt.Errorf("%s: %w", file.Name, err)
	}
	defer packed.Close()
	decoded, err := corpus.DecodeText(packed, file.Name, "")
	if err != nil {
		return "", err
	}
	var text strings.Builder
	_, err = io.Copy(&text, decoded)
	return text.String(), err
}

// related returns the names of the parts that a part refers to, by the last word of their type.
// The archive's own are those of "".
func (a *archive) related(name string) (map[string][]string, error) {
	folder, base := path.Split(name)
	root, err := a.parse(folder + "_rels/" + base + ".rels")
	if root == nil {
		return nil, err
	}
	parts := map[string][]string{}
	for _, relationship := range root.Children {
		target, err := url.Parse(relationship.Attribute("Target"))
		if err != nil || relationship.Attribute("TargetMode") == "External" {
			continue
		}
		kind := path.Base(relationship.Attribute("Type"))
		parts[kind] = append(parts[kind], strings.TrimPrefix((&url.URL{Path: "/" + name}).ResolveReference(target).Path, "/"))
	}
	return parts, nil
}

// write packs the parts that changed again, and copies the others as they are packed.
func (a *archive) write(w io.Writer) error {
	changed := map[*zip.File]string{}
	for file, tree := range a.trees {
		if text := tree.String(); text != a.texts[file] {
			changed[file] = text
		}
	}
	if len(changed) == 0 {
		_, err := w.Write(a.stored)
		return err
	}
	out := zip.NewWriter(w)
	for _, file := range a.zip.File {
		if err := writeFile(out, file, changed[file]); err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return out.Close()
}

func writeFile(out *zip.Writer, file *zip.File, newText string) error {
	if newText == "" && !strings.HasSuffix(file.Name, "/") {
		return out.Copy(file)
	}
	w, err := out.CreateHeader(&zip.FileHeader{Name: file.Name, Method: zip.Deflate, Modified: file.Modified})
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, newText)
	return err
}
