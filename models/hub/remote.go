package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

const (
	commitHeader = "X-Repo-Commit"
	maxRedirects = 10
)

var errBusy = errors.New("it is busy")

// hashPattern matches a Git blob's SHA-1, or the SHA-256 of a file in large-file storage.
var hashPattern = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// remoteFile is one file of one commit, as the hub describes it.
type remoteFile struct {
	id, commit, name string
	hash             string
	size             int64 // negative if the hub does not say
}

// listFiles describes the files to download, all from the newest commit.
func (c *Client) listFiles(ctx context.Context, id string) ([]remoteFile, error) {
	config, err := c.describe(ctx, id, mainBranch, configFile)
	if errors.Is(err, errAbsent) {
		err = c.refusal(http.StatusNotFound)
	}
	if err != nil {
		return nil, err
	}
	return chooseFiles(func(name string) (remoteFile, error) {
		if name == configFile {
			return config, nil
		}
		return c.describe(ctx, id, config.commit, name)
	})
}

// describe asks again if the hub is busy. It does not wait for a hub that is out of reach, so that
// a machine with no network soon falls back on the models at hand.
func (c *Client) describe(ctx context.Context, id, revision, name string) (remoteFile, error) {
	for failures := 1; ; failures++ {
		file, err := c.describeOnce(ctx, id, revision, name)
		if !errors.Is(err, errBusy) || failures == maxAttempts {
			return file, err
		}
		if err := c.pause(ctx, name, err, failures); err != nil {
			return file, err
		}
	}
}

func (c *Client) describeOnce(ctx context.Context, id, revision, name string) (remoteFile, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.answerTimeout, fmt.Errorf("no answer in %s", c.answerTimeout))
	defer cancel()
	file := remoteFile{id: id, commit: revision, name: name}
	response, err := c.send(ctx, http.MethodHead, file, 0)
	if err != nil {
		return file, err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusNotFound:
		return file, errAbsent
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return file, c.refusal(status)
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		return file, unreachable(fmt.Errorf("%w (%s)", errBusy, response.Status))
	case status >= http.StatusBadRequest:
		return file, unreachable(errors.New(response.Status))
	}
	return file.describedBy(response)
}

// describedBy reads the hub's headers. The X-Linked ones speak for a file kept on another host.
func (f remoteFile) describedBy(response *http.Response) (remoteFile, error) {
	header := response.Header
	f.commit = header.Get(commitHeader)
	f.hash = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`)
	if !commitPattern.MatchString(f.commit) || !hashPattern.MatchString(f.hash) {
		return f, unreachable(fmt.Errorf("%s gave no commit and checksum for %s", response.Request.URL.Host, f.name))
	}
	f.size = -1
	if size, err := strconv.ParseInt(header.Get("X-Linked-Size"), 10, 64); err == nil {
		f.size = size
	} else if response.StatusCode == http.StatusOK {
		f.size = response.ContentLength
	}
	return f, nil
}

func (c *Client) refusal(status int) error {
	hint := "it does not exist, or needs HF_TOKEN"
	if c.token != "" {
		hint = "it does not exist, or your token gives no access"
	}
	return fmt.Errorf("%w (%d: %s)", ErrRefused, status, hint)
}

// send asks for a file from the given byte onwards.
func (c *Client) send(ctx context.Context, method string, file remoteFile, from int64) (*http.Response, error) {
	address := c.endpoint.JoinPath(file.id, "resolve", file.commit, file.name)
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "docmt")
	request.Header.Set("Accept-Encoding", "identity") // sizes and ranges must count the file's own bytes
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := (&http.Client{CheckRedirect: c.checkRedirect}).Do(request)
	if err != nil {
		return nil, unreachable(err)
	}
	return response, nil
}

func (c *Client) checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	if next.URL.Scheme == c.endpoint.Scheme && next.URL.Host == c.endpoint.Host {
		return nil
	}
	// net/http would pass the token on to subdomains and to other ports.
	next.Header.Del("Authorization")
	if next.Method == http.MethodHead && next.Response.Header.Get(commitHeader) != "" {
		return http.ErrUseLastResponse // the hub has described the file, and its storage cannot
	}
	return nil
}
