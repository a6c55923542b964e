package dataset

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	errOtherLanguage = errors.New("by its name it is in another language")

	aboutTheData = regexp.MustCompile(`(?i)^(readme|licen[cs]e|copying|citation|changelog)\b`)
	trainingName = regexp.MustCompile(`(?i)(^|[^a-z])train(ing)?([^a-z]|$)`)
	heldOutName  = regexp.MustCompile(`(?i)(^|[^a-z])(val|valid|validation|(news)?dev|devtest|(news)?test|tst|held-?out)([^a-z]|$)`)
)

// input is one file that a path led to.
type input struct {
	path string
	// argument is the index of that path, and below is what had to be added to it.
	argument int
	below    string
	// top is where folders' names stop being hints: above the folder given, or the file's own.
	top string
	// named says that the path was the file itself; inFolder, that it was a folder.
	named, inFolder bool

	nameFacts
	format Format
	// column is where the source language stands, if the name tells.
	column side
}

func (in input) is(path string) bool { return path != "" && absolute(in.path) == absolute(path) }

// looksLikeData goes by the name's last part: a known format, a wanted language, or a pair.
func (in input) looksLikeData(wanted languages) bool {
	ext := extension(in.path)
	pair, _ := cutPair(ext, wanted)
	known := ext == "" || isDataExtension(ext) || pair.parallel() || sideOfTag(ext, wanted, false) >= 0
	return (known || wanted[sourceSide] == "" && in.suffix != "") && !aboutTheData.MatchString(filepath.Base(in.path))
}

// twoSided reports whether the file can hold a text and its translation.
func (in input) twoSided() bool {
	return in.format != Lines && in.format != SGML && in.format != IWSLTTags
}

// identify finds the file's format, and whether its name rules out the wanted languages.
func (in *input) identify(options Options) error {
	wanted := options.languages()
	err := withFile(in.path, options.Encoding, func(file textFile) error {
		if in.format = file.format; in.named && file.head == "" {
			return fmt.Errorf("%s: the file is empty", in.path)
		}
		firstLine, _, _ := strings.Cut(strings.TrimSpace(file.head), "\n")
		if in.format == Lines && wanted.parallel() && in.side < 0 && in.suffix == "" && strings.Contains(firstLine, "\t") {
			in.format = TSV
		}
		return nil
	})
	if err != nil {
		return err
	}
	namesItsLanguages := in.format == TMX || in.format == WMTXML
	otherSide := in.side == foreignSide && !in.twoSided() && (!in.named || in.suffix != "")
	if otherSide || in.column == foreignSide && !namesItsLanguages {
		return fmt.Errorf("%s: %w, not %s", in.path, errOtherLanguage, wanted)
	}
	return nil
}

// refuseHeldOut keeps a folder's test set from being trained on along with its training set.
func refuseHeldOut(inputs []input) error {
	training, heldOut := map[int]string{}, map[int]string{}
	for _, in := range inputs {
		switch {
		case trainingName.MatchString(in.below):
			training[in.argument] = in.path
		case heldOutName.MatchString(in.below):
			heldOut[in.argument] = in.path
		}
		if a, b := training[in.argument], heldOut[in.argument]; a != "" && b != "" {
			return fmt.Errorf("%s looks like training data and %s like held-out data: name the files that you mean, or their prefix", a, b)
		}
	}
	return nil
}
