package format

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

var (
	// kubectl logs -f -n shop deploy/web
	logsCommand = regexp.MustCompile(` logs (?:(?:-[nc]|--namespace) +\S+ +|--?\S+ +)*(?:\w+/)?([a-z0-9][a-z0-9.-]*)`)
	// journalctl -xeu kubelet, systemctl status kubelet, tail /var/log/etcd.log
	serviceCommand = regexp.MustCompile(`(?:-\w*u +|status +|/var/log/)([a-z-]+)`)
	deletes        = regexp.MustCompile(`(?:^| )(?:delete clusters?|destroy|--for=delete)\b|^reset\b`)
	bareCommand    = regexp.MustCompile(`^(?:kubectl|kops|kubeadm|clusterctl|clusterawsadm|terraform) [a-z-]+(?: [^:]*)?$`)
	// [root@node-1 ~]# kubeadm init
	prompt = regexp.MustCompile(`^(?:[^$#%>❯]{0,80}[$#%>❯]|➜ +\S+(?: git:\S+)?(?: ✗)?) *((?:sudo |\S*/)?(?:k|oc|kubectl|kops|kubeadm|kind|clusterctl|clusterawsadm|helm|terraform|make|journalctl|systemctl|docker|cat|tail) .*)`)
)

// speakerOf returns the program whose words follow a command line.
func speakerOf(command []byte) candidate.Speaker {
	word, arguments := logline.Field(command)
	for string(word) == "sudo" || string(word) == "env" || has(word, "=") {
		word, arguments = logline.Field(arguments)
	}
	if deletes.Match(arguments) {
		return candidate.Speaker{Name: candidate.Program(string(word)).Name, Role: candidate.Deleter}
	}
	switch name, verb := path.Base(string(word)), string(firstField(arguments)); name {
	case "kubectl", "k", "oc":
		if pod := logsCommand.FindSubmatch(command); pod != nil {
			return candidate.Object("Pod", "", string(pod[1])).Speaker()
		}
	case "journalctl", "systemctl", "cat", "tail":
		if service := serviceCommand.FindSubmatch(command); service != nil {
			return candidate.Program(string(service[1]))
		}
	case "kubeadm":
		if verb == "init" || verb == "upgrade" {
			return candidate.Speaker{Name: name, Role: candidate.ControlPlane}
		}
	case "go":
		if verb == "test" || verb == "run" {
			return candidate.Speaker{}
		}
	}
	return candidate.Program(string(word))
}

var (
	buildTarget = regexp.MustCompile(`verify|lint|build|generate|vet|compile`)
	// Any other target builds too, unless it runs tests or makes a cluster.
	runTarget = regexp.MustCompile(`test|e2e|conformance|kind|cluster|deploy|run|\bci\b|\bup\b|install|tilt`)
)

func makeSpeaker(target []byte) candidate.Speaker {
	if buildTarget.Match(target) || !runTarget.Match(target) {
		return candidate.Speaker{Name: "make", Role: candidate.Builder}
	}
	return candidate.Speaker{}
}

// prompts reads the commands in text that a person copied from a terminal.
type prompts struct{ job *Job }

func (p *prompts) read(rec *logline.Record) fold.Use {
	if string(rec.Msg) == "^C" {
		p.job.begin("aftermath", fold.Aftermath)
		return fold.Spent
	}
	if rec.Seq > logline.ShortText || rec.Level != logline.Plain {
		return fold.Unread
	}
	if rec.Seq == 0 && bareCommand.Match(rec.Msg) {
		p.job.Hear(speakerOf(rec.Msg)) // it was copied without its prompt
	}
	if !bytes.ContainsAny(rec.Msg, "$#%>❯➜") {
		return fold.Unread
	}
	typed := prompt.FindSubmatch(rec.Msg)
	if typed == nil && rec.Starts("$ ") {
		p.job.Command(rec)
		p.job.Hear(candidate.Speaker{})
	}
	if typed == nil || strings.Contains(string(rec.Msg[:len(rec.Msg)-len(typed[1])]), ": ") {
		return fold.Unread
	}
	p.job.Command(rec)
	p.job.Hear(speakerOf(typed[1]))
	return echoed(rec)
}
