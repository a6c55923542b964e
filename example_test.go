//go:build !nobuiltin

package docmt_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"docmt"

	"docmt/corpus/format/formats"
	"docmt/eval/suite"
	"docmt/repair/roundtrip"
)

// The examples name the small built-in model, so that they download nothing.
// Without Model, a language pair gets the best model there is for it.

func Example_translate() {
	ctx := context.Background()
	translator, err := docmt.Open(ctx, docmt.Options{From: "en", To: "ru", Model: "builtin/en-ru", Context: "auto"})
	if err != nil {
		log.Panic(err)
	}
	defer translator.Close()

	markdown, err := formats.ByName("markdown")
	if err != nil {
		log.Panic(err)
	}
	document := strings.NewReader("# Tom\n\n- Tom is my *friend*.\n- He lives in Boston.\n")
	if err := translator.TranslateStream(ctx, os.Stdout, document, docmt.TextOptions{Format: markdown}); err != nil {
		log.Panic(err)
	}
	// Output:
	// # Том
	//
	// - Том - мой *друг*.
	// - Он живёт в Бостоне.
}

// A useful model needs far more text and steps than this: see docs/repair.md.
func Example_trainRepair() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "repair")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(folder)

	result, err := docmt.TrainRepair(ctx, docmt.RepairTrainOptions{
		RoundTripOptions: docmt.RoundTripOptions{
			Text:     []string{"examples/harbour.ru.txt"},
			Settings: roundtrip.Settings{Language: "ru", Via: "en"},
			Forward:  "builtin/en-ru", Backward: "builtin/en-ru",
		},
		Settings: []string{"steps=3"},
		Output:   folder,
	})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println("trained for", result.Step, "steps")

	translator, err := docmt.Open(ctx, docmt.Options{From: "en", To: "ru", Model: "builtin/en-ru", Repair: folder})
	if err != nil {
		log.Panic(err)
	}
	defer translator.Close()
	russian, err := translator.TranslateString(ctx, "Tom is my friend. He lives in Boston.")
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(russian)
	// Output:
	// trained for 3 steps
	// Том - мой друг. Он живёт в Бостоне.
}

// The suite has each sentence twice, after a formal and after an informal one. A system that
// sees no context therefore gets half of it right.
func Example_scoreSuite() {
	ctx := context.Background()
	suites, err := suite.Load("examples/address.en-ru.jsonl", "")
	if err != nil {
		log.Panic(err)
	}
	address := suites[0]

	for _, mode := range []string{"none", "auto"} {
		translator, err := docmt.Open(ctx, docmt.Options{From: address.From, To: address.To, Model: "builtin/en-ru", Context: mode})
		if err != nil {
			log.Panic(err)
		}
		result, err := address.Score(ctx, translator)
		if err := errors.Join(err, translator.Close()); err != nil {
			log.Panic(err)
		}
		fmt.Printf("context %s: %d of %d\n", mode, result.Correct, result.Items)
	}
	// Output:
	// context none: 2 of 4
	// context auto: 4 of 4
}
