package subword

import (
	"errors"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers from sentencepiece_model.proto, message by message.
const (
	fieldPiece        = 1
	fieldTrainer      = 2
	fieldNormalizer   = 3
	fieldDenormalizer = 5

	fieldPieceText  = 1
	fieldPieceScore = 2
	fieldPieceKind  = 3

	fieldAlgorithm     = 3
	fieldSpaceAsSuffix = 24
	fieldByteFallback  = 35

	fieldCharsmap       = 2
	fieldAddDummyPrefix = 3
	fieldSqueezeSpaces  = 4
	fieldEscapeSpaces   = 5
)

// field is one field of a protobuf message, with whichever value its type has.
type field struct {
	number  protowire.Number
	integer uint64
	bytes   []byte
}

// eachField calls visit for each field of a message, until one fails.
func eachField(message []byte, visit func(field) error) error {
	for len(message) > 0 {
		number, wireType, n := protowire.ConsumeTag(message)
		if n < 0 {
			return protowire.ParseError(n)
		}
		message = message[n:]
		f := field{number: number}
		switch wireType {
		case protowire.VarintType:
			f.integer, n = protowire.ConsumeVarint(message)
		case protowire.Fixed32Type:
			var bits uint32
			bits, n = protowire.ConsumeFixed32(message)
			f.integer = uint64(bits)
		case protowire.BytesType:
			f.bytes, n = protowire.ConsumeBytes(message)
		case protowire.Fixed64Type:
			f.integer, n = protowire.ConsumeFixed64(message)
		default:
			return fmt.Errorf("unexpected protobuf wire type %d", wireType)
		}
		if n < 0 {
			return protowire.ParseError(n)
		}
		message = message[n:]
		if err := visit(f); err != nil {
			return err
		}
	}
	return nil
}

// parseModel reads the contents of a SentencePiece file.
func parseModel(data []byte) (*model, error) {
	const typicalPieceSize = 16
	m := &model{algorithm: unigramModel, normalizer: defaultNormalizer()}
	pieces := make([]piece, 0, min(len(data)/typicalPieceSize, maxPieces))
	err := eachField(data, func(f field) error {
		switch f.number {
		case fieldPiece:
			if len(pieces) == maxPieces {
				return fmt.Errorf("more than the limit of %d pieces", maxPieces)
			}
			p, err := parsePiece(f.bytes)
			pieces = append(pieces, p)
			return err
		case fieldTrainer:
			return m.parseTrainer(f.bytes)
		case fieldNormalizer:
			return m.normalizer.parse(f.bytes)
		case fieldDenormalizer:
			m.denormalizer = defaultNormalizer()
			return m.denormalizer.parse(f.bytes)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := m.setPieces(pieces); err != nil {
		return nil, err
	}
	return m, nil
}

func parsePiece(message []byte) (piece, error) {
	p := piece{kind: normalPiece}
	err := eachField(message, func(f field) error {
		switch f.number {
		case fieldPieceText:
			p.text = string(f.bytes)
		case fieldPieceScore:
			p.score = math.Float32frombits(uint32(f.integer))
		case fieldPieceKind:
			if f.integer < uint64(normalPiece) || f.integer > uint64(bytePiece) {
				return fmt.Errorf("unknown piece type %d", f.integer)
			}
			p.kind = pieceKind(f.integer)
		}
		return nil
	})
	if score := float64(p.score); err == nil && (p.text == "" || math.IsNaN(score) || math.IsInf(score, 0)) {
		return p, errors.New("a piece has no text or no finite score")
	}
	return p, err
}

func (m *model) parseTrainer(message []byte) error {
	return eachField(message, func(f field) error {
		switch f.number {
		case fieldAlgorithm:
			if f.integer < uint64(unigramModel) || f.integer > uint64(characterModel) {
				return fmt.Errorf("unknown model type %d", f.integer)
			}
			m.algorithm = algorithm(f.integer)
		case fieldSpaceAsSuffix:
			m.normalizer.spaceAsSuffix = f.integer != 0
		case fieldByteFallback:
			m.byteFallback = f.integer != 0
		}
		return nil
	})
}

func (n *normalizer) parse(message []byte) error {
	return eachField(message, func(f field) (err error) {
		switch f.number {
		case fieldCharsmap:
			n.rules, err = parseCharsmap(f.bytes)
		case fieldAddDummyPrefix:
			n.addDummyPrefix = f.integer != 0
		case fieldSqueezeSpaces:
			n.squeezeSpaces = f.integer != 0
		case fieldEscapeSpaces:
			n.escapeSpaces = f.integer != 0
		}
		return err
	})
}

// marshalModel writes a SentencePiece file with the default normaliser flags.
func marshalModel(a algorithm, pieces []piece, rules charsmap) []byte {
	var file, message []byte
	for _, p := range pieces {
		message = appendBytesField(message[:0], fieldPieceText, []byte(p.text))
		message = protowire.AppendTag(message, fieldPieceScore, protowire.Fixed32Type)
		message = protowire.AppendFixed32(message, math.Float32bits(p.score))
		message = appendIntegerField(message, fieldPieceKind, uint64(p.kind))
		file = appendBytesField(file, fieldPiece, message)
	}
	file = appendBytesField(file, fieldTrainer, appendIntegerField(nil, fieldAlgorithm, uint64(a)))
	return appendBytesField(file, fieldNormalizer, appendBytesField(nil, fieldCharsmap, rules.marshal()))
}

func appendBytesField(message []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), value)
}

func appendIntegerField(message []byte, number protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, number, protowire.VarintType), value)
}
