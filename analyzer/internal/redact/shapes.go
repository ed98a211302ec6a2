package redact

import "strings"

// A tokenShape is a secret that can be told by its looks alone.
type tokenShape struct {
	prefix string
	// At least minBody bytes of body follow the prefix.
	body    *charset
	minBody int
}

var azureSecretChars = newCharset(alnumChars + "_-.~")

var tokenShapes = []tokenShape{
	// GitHub and GitLab.
	{"ghp_", alnum, 20}, {"gho_", alnum, 20}, {"ghu_", alnum, 20}, {"ghs_", dotted, 36}, {"ghr_", alnum, 20},
	{"github_pat_", urlSafe, 20}, {"glpat-", urlSafe, 20},
	// AWS access key IDs and session tokens.
	{"AKIA", upperAlnum, 16}, {"ASIA", upperAlnum, 16}, {"IQoJb3JpZ2lu", base64Chars, 20}, {"FwoGZXIvYXdz", base64Chars, 20},
	// Google API keys, access tokens and OAuth client secrets.
	{"AIza", urlSafe, 30}, {"ya29.", dotted, 20}, {"GOCSPX-", urlSafe, 20},
	// Azure client secrets, whose mark comes after three random characters.
	{"7Q~", azureSecretChars, 28}, {"8Q~", azureSecretChars, 28},
	// DigitalOcean.
	{"dop_v1_", alnum, 32}, {"doo_v1_", alnum, 32}, {"dor_v1_", alnum, 32},
	// Slack.
	{"xoxb-", urlSafe, 10}, {"xoxp-", urlSafe, 10}, {"xoxa-", urlSafe, 10}, {"xoxe-", urlSafe, 10},
	{"xoxr-", urlSafe, 10}, {"xoxs-", urlSafe, 10}, {"xapp-1-", urlSafe, 20},
	{"hooks.slack.com/services/", newCharset(alnumChars + "/"), 20},
	// OpenStack Keystone, Docker Hub, npm and OpenShift.
	{"gAAAAA", urlSafe, 60}, {"dckr_pat_", urlSafe, 20}, {"npm_", alnum, 36}, {"sha256~", urlSafe, 40},
	// Vault, age, PyPI, Stripe and the model services.
	{"hvs.", urlSafe, 24}, {"AGE-SECRET-KEY-1", upperAlnum, 20}, {"pypi-AgE", urlSafe, 20}, {"sk_live_", alnum, 20},
	{"sk-ant-", urlSafe, 32}, {"sk-proj-", urlSafe, 32}, {"hf_", alnum, 34},
	// JSON in base64: a JWT, a Docker configuration or a service account's key file.
	{"eyJ", newCharset(alnumChars + "_-.+/="), 27}, {"ewogICJ0eXBlIjog", base64Chars, 20},
	// In base64, "-----BEGIN " and then PRIVATE, RSA, EC or OPENSSH.
	{"LS0tLS1CRUdJTiBQUklW", base64Chars, 8}, {"LS0tLS1CRUdJTiBSU0Eg", base64Chars, 8},
	{"LS0tLS1CRUdJTiBFQyBQ", base64Chars, 8}, {"LS0tLS1CRUdJTiBPUEVO", base64Chars, 8},
}

func (shape tokenShape) find(s string, anchor span) span {
	if s[anchor.start:anchor.end] != shape.prefix || (shape.couldBeChance() && withinWord(s, anchor.start)) {
		return span{}
	}
	end := shape.body.skip(s, anchor.end)
	if end-anchor.end < shape.minBody {
		return span{}
	}
	return span{anchor.start, len(strings.TrimRight(s[:end], "."))}
}

// couldBeChance says whether the prefix is a few letters, which turn up inside any long base64.
func (shape tokenShape) couldBeChance() bool {
	const fewLetters = 4
	return len(shape.prefix) <= fewLetters && letters.all(shape.prefix)
}

// withinWord says whether the letter at i goes on from a word, rather than from an escape such as \n or %3D.
func withinWord(s string, i int) bool {
	return alnum.at(s, i-1) && !strings.ContainsAny(before(s, i, 3), `\%`)
}

// nextBootstrapToken finds kubeadm's tokens, such as 07401b.f395accd246ae52d.
func nextBootstrapToken(s string, from int) span {
	const idLength, secretLength = 6, 16
	for dot := from + idLength; dot+secretLength < len(s); dot++ {
		next := strings.IndexByte(s[dot:len(s)-secretLength], '.')
		if next < 0 {
			break
		}
		dot += next
		start, end := dot-idLength, dot+1+secretLength
		if dotted.at(s, start-1) || urlSafe.at(s, end) || !lowerAlnum.all(s[start:dot]) || !lowerAlnum.all(s[dot+1:end]) {
			continue
		}
		// An Event is named after its object and the time in hexadecimal, and a host name goes on.
		eventName := s[dot+1] == '1' && strings.Trim(s[dot+1:end], "0123456789abcdef") == ""
		hostName := strings.HasPrefix(s[end:], ".") && alnum.at(s, end+1)
		if !eventName && !hostName && strings.ContainsAny(s[start:end], digitChars) {
			return span{start, end}
		}
	}
	return span{}
}

var token68 = newCharset(alnumChars + "-._~+/=")

// bearerToken finds the token after "Bearer", but not the next word of a sentence or of a challenge.
func bearerToken(s string, anchor span) span {
	const minToken = 8
	end := token68.skip(s, anchor.end)
	token := strings.TrimRight(s[anchor.end:end], ".")
	if len(token) < minToken || isWordy(token) || (strings.HasSuffix(token, "=") && isWordy(token[:len(token)-1])) {
		return span{}
	}
	return span{anchor.end, anchor.end + len(token)}
}
