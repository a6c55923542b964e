package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"
)

// Find works out the corpora that paths name, and reads no more than the start of each file.
//
// A path is a file, a folder, or the prefix of some files, such as "train" for train.en.gz and
// train.de.gz. Each gives one corpus, in order, but two that translate each other share one.
// Where the names leave the meaning open, the error says what to name instead.
func Find(ctx context.Context, paths []string, options Options) ([]*Corpus, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	options.Boundaries, options.KeepLines = cmp.Or(options.Boundaries, Auto), options.KeepLines || options.Alignments != ""
	listed, err := listFiles(paths)
	if err != nil {
		return nil, err
	}
	if options.From == "" {
		guessed := guessLanguages(listed)
		options.From, options.To = guessed[sourceSide], guessed[targetSide]
	}
	inputs, idFiles, err := selectInputs(ctx, listed, options)
	if err != nil {
		return nil, err
	}
	used := make([]bool, len(paths))
	for _, in := range slices.Concat(inputs, idFiles) {
		used[in.argument] = true
	}
	if i := slices.Index(used, false); i >= 0 {
		return nil, fmt.Errorf("%s: holds no corpus files for %s", paths[i], cmp.Or(options.languages().String(), "any language"))
	}
	parts, err := pairInputs(inputs, options.languages())
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(attachIDs(parts, idFiles, options.DocumentIDs), attachAlignments(parts, options.Alignments)); err != nil {
		return nil, err
	}
	return groupParts(parts, paths, options)
}

// guessLanguages serves a command that was given none.
func guessLanguages(listed []input) languages {
	var suffixes []string
	twoSided := false
	for _, in := range listed {
		facts := readName(in.top, in.path, languages{})
		if facts.pair.parallel() {
			return facts.pair
		}
		if folder := filepath.Base(filepath.Dir(in.path)); facts.suffix == "" && isLanguageTag(folder, true) {
			facts.suffix = folder
		}
		if code := baseCode(facts.suffix); code != "" && !slices.Contains(suffixes, code) {
			suffixes = append(suffixes, code)
		}
		ext := extension(in.path)
		twoSided = twoSided || roleOf(ext) == targetSide || ext == "tsv" && !holdsDocumentIDs(in.path)
	}
	switch {
	case len(suffixes) == 2:
		return languages(suffixes)
	case twoSided:
		return languages{"source", "target"}
	case len(suffixes) == 1:
		return languages{suffixes[0]}
	}
	return languages{}
}

// selectInputs learns what each file holds. Of those that were found rather than named, it
// passes over the ones in other languages and the ones that are no corpus.
func selectInputs(ctx context.Context, listed []input, options Options) (inputs, idFiles []input, err error) {
	wanted := options.languages()
	var passedOver []string
	for _, in := range listed {
		in.nameFacts = readName(in.top, in.path, wanted)
		in.column = in.nameFacts.column(wanted)
		if in.is(options.Alignments) {
			continue
		}
		if !in.named && (in.column == foreignSide || !in.looksLikeData(wanted)) {
			passedOver = append(passedOver, in.path)
			continue
		}
		if holdsDocumentIDs(in.path) || in.is(options.DocumentIDs) {
			idFiles = append(idFiles, in)
			continue
		}
		switch err := in.identify(options); {
		case err == nil:
			inputs = append(inputs, in)
		case errors.Is(err, errOtherLanguage) && !in.named:
			passedOver = append(passedOver, in.path)
		default:
			return nil, nil, err
		}
	}
	if len(passedOver) > 0 {
		zerolog.Ctx(ctx).Info().Msgf("passing over files in other languages or formats: %s", someOf(passedOver))
	}
	return inputs, idFiles, refuseHeldOut(inputs)
}

// groupParts makes one corpus of the parts that came from the same paths.
func groupParts(parts []part, paths []string, options Options) ([]*Corpus, error) {
	if len(parts) == 0 {
		return nil, errors.New("no corpus given: name a file, a folder or a prefix")
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.main.argument, b.main.argument) })
	var corpora []*Corpus
	for _, p := range parts {
		name := paths[p.main.argument]
		if p.paired() && p.target.argument != p.main.argument {
			name += " + " + paths[p.target.argument]
		}
		if len(corpora) == 0 || corpora[len(corpora)-1].Name != name {
			corpora = append(corpora, &Corpus{Name: name, Options: options})
		}
		last := corpora[len(corpora)-1]
		last.parts = append(last.parts, p)
	}
	return corpora, nil
}

// someOf lists the first few names and counts the rest.
func someOf(names []string) string {
	const shown = 4
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
