package server

import (
	"container/list"
	"crypto/rand"
	"net/http"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	// fileLifetime is how long LibreTranslate keeps a file too.
	fileLifetime = 30 * time.Minute
	// fileOverhead is charged for each file, so that empty ones cannot pile up.
	fileOverhead = 1 << 10
)

// fileStore keeps translated files in memory until they expire, or until newer ones need the room.
type fileStore struct {
	capacity int64

	mutex    sync.Mutex
	size     int64
	oldest   list.List // of *storedFile
	bySecret map[string]*list.Element
}

type storedFile struct {
	name, content string
	secret        string
	expiry        *time.Timer
}

func (f *storedFile) size() int64 { return int64(len(f.content)) + fileOverhead }

func newFileStore(capacity int64) *fileStore {
	return &fileStore{capacity: capacity, bySecret: map[string]*list.Element{}}
}

// put returns the secret that the file can be had for.
func (s *fileStore) put(file storedFile) (string, error) {
	if file.size() > s.capacity {
		return "", refuse(http.StatusRequestEntityTooLarge, "the translation is larger than the %s kept for downloads", humanize.IBytes(uint64(s.capacity)))
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for s.size+file.size() > s.capacity {
		s.remove(s.oldest.Front())
	}
	secret := rand.Text()
	file.secret, file.expiry = secret, time.AfterFunc(fileLifetime, func() { s.expire(secret) })
	s.bySecret[secret] = s.oldest.PushBack(&file)
	s.size += file.size()
	return secret, nil
}

func (s *fileStore) get(secret string) (*storedFile, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	element, found := s.bySecret[secret]
	if !found {
		return nil, false
	}
	return element.Value.(*storedFile), true
}

func (s *fileStore) expire(secret string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if element, found := s.bySecret[secret]; found {
		s.remove(element)
	}
}

func (s *fileStore) remove(element *list.Element) {
	file := s.oldest.Remove(element).(*storedFile)
	file.expiry.Stop()
	delete(s.bySecret, file.secret)
	s.size -= file.size()
}
