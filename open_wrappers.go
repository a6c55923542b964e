package docmt

import (
	"context"

	"docmt/context/glossary"
	"docmt/repair"
)

// addGlossary holds the system to the user's terms.
func (t *Translator) addGlossary(ctx context.Context) error {
	o := t.options
	if o.Glossary == "" {
		return nil
	}
	terms, err := glossary.Read(ctx, o.Glossary, o.From, o.To)
	if err != nil {
		return err
	}
	t.System, t.terms = glossary.New(t.System, t.decoder, terms), terms.Targets()
	return nil
}

// addRepair puts a repair model around the system. It must not undo what the user asked for.
func (t *Translator) addRepair(ctx context.Context) error {
	if t.options.Repair == "" {
		return nil
	}
	mender, err := t.held.openMender(ctx, t.options)
	if err != nil {
		return err
	}
	t.System = mender.Around(t.System, repair.Keep{Terms: t.terms, Address: t.options.Formality != auto})
	return nil
}
