package redact

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/leadline-ci/leadline/analyzer/report"
)

// The secrets are put together here, so that no scanner takes this file for a leak.
var (
	random  = strings.Repeat("aB3dE6gH9k", 4)
	pemLine = strings.Repeat("MIIEv+Q/", 8)
	jwt     = "eyJ" + "hbGciOiJSUzI1NiJ9.eyJzdWIiOiJ0ZXN0In0.c2ln-bmF0_dXJl"
)

// Each line has its secrets between « and ».
var secretLines = []string{
	`{"value":"«Kq3vX81mTz»","name":"DB_PASSWORD"}`,
	`env: "[{\"value\": \"«Kq3vX81mTz»\", \"name\": \"API_TOKEN\"}]"`,
	"+ sqlplus -S shop/«walrus7»@db",
	"+ export REGISTRY_AUTH=«Kq3vX81mTz»",
	"+ sed -i s/DB_PASSWORD/«Kq3vX81mTz»/g db.yaml",
	"+ sed 's|@@API_TOKEN@@|«Kq3vX81mTz7RbW»|' db.yaml",
	"cloning with «ghp_" + random + "».",
	`output: "done\n«ghs_` + random + `»\n"`,
	"«github_pat_11" + random + "_" + random + "»",
	"key «AKIA" + "IOSFODNN7EXAMPLE» was refused",
	"+ export AWS_SECRET_ACCESS_KEY=«/Jalr+XUtnFEMI/K7MDENG" + "»",
	"aws_secret_access_key = «" + random + "»",
	"GET /v1?key=«AIza" + random + "»&alt=json",
	"got «ya29." + random + "»",
	"app abc«8Q~" + random + "»",
	"DefaultEndpointsProtocol=https;AccountKey=«" + random + "==»;EndpointSuffix=example.test",
	"«dop_v1_" + random + "» «xoxb-1234-" + random + "»",
	"posting to https://«hooks.slack.com/services/T0/B0/" + random + "»",
	"presented «" + jwt + "», which expired",
	`curl -H "Authorization: Bearer «abc123»" https://example.test`,
	`> authorization: Basic «dXNlcjpwYXNz»`,
	`map[Authorization:[token «0123456789abcdef»] Accept:[*/*]]`,
	`{"Authorization":"Bearer «` + random + `»"}`,
	"map[X-Auth-Token:[«" + random + "»]]",
	"sent Bearer «" + random + "» twice",
	"Cookie: «session=" + random + "»",
	"fatal: unable to access 'https://bot:«p@ss:w0rd»@example.test/a.git/': 403",
	"postgres://app:«swordfish»@db:5432/app",
	"https://«" + random + "»@example.test/a.git",
	"https://«" + random + "»:x-oauth-basic@example.test/a.git",
	"PASSWORD=«hunter2»",
	"PASSWORD=«a&b;c,d» next",
	"DB_PASS='«two words»' ./run",
	"  password: «swordfish»",
	"login failed with password: «swordfish»",
	"connecting with password: «hunter2» to db",
	`password: "«two words»"`,
	"client_secret: «my-own-secret»",
	"secret=«supersecret»",
	"secret: «0b8e5c52-7d1f-4c0a-9e55-3f1a2b4c5d6e»",
	"WEBHOOK_SECRET=«my-own-secret»",
	"[Using token: «" + random + "»]",
	"user=a,token=«abc»,zone=b",
	"tool --password «swordfish» --verbose",
	"tool --api-key=«swordfish» --verbose",
	`args: ["--token", "«swordfish»", "-v"]`,
	`{"user":"a","password":"«sw\"ord»","port":1}`,
	`err="bad body {\"clientSecret\": \"«sw\\\"ord»\", \"id\": 1}"`,
	`msg="{\"body\":\"{\\\"access_token\\\":\\\"«swordfish»\\\"}\"}"`,
	`{'password': '«swordfish»'}`,
	`{"password":"«cut off`,
	`{"name":"DB_PASSWORD","value":"«swordfish»"}`,
	`EnvVar{Name:API_TOKEN,Value:«sw0rdfish»,ValueFrom:nil,}`,
	`{"auths":{"r.test":{"auth":"«dXNlcjpwYXNzd29yZDE=»"}}}`,
	"GET https://b.test/o?X-Amz-Credential=«a%2Fb»&X-Amz-Date=1&X-Amz-Signature=«" + random + "»&x=1: 403",
	`"https://b.test/o?sv=2022\u0026sp=r&sig=«` + random + `%3D»\u0026se=1"`,
	"https://b.test/o?X-Goog-Signature=«" + strings.Repeat("0a", 300) + "»",
	"kubeadm join 10.0.0.1:6443 --token «abcdef.0123456789abcdef» --certificate-key «" + strings.Repeat("0a", 32) + "»",
	`created bootstrap token "«07401b.f395accd246ae52d»".`,
	"    client-key-data: «" + pemLine + "»",
	"  tls.key: «LS0tLS1CRUdJTiBSU0Eg" + pemLine + "»",
	"+ AWS_B64ENCODED_CREDENTIALS=«W2RlZmF1bHRdCg==»",
	"OPENSTACK_CLOUD_YAML_B64=«" + pemLine + "»",
	"AZURE_STORAGE_KEY=«" + random + "» DOCKER_AUTH=«" + random + "» GITHUB_PAT=«" + random + "» _auth=«" + random + "»",
	"DB_PASSWORD_1=«swordfish» SECRET_KEY_BASE=«swordfish» TOKEN_VALUE=«swordfish»",
	"Server=db;Pwd=«swordfish»;Port=1",
	"+ export 'DB_PASSWORD=«two words»' TOKEN=$'«a\\tb»'",
	"<SecretAccessKey>«" + random + "»</SecretAccessKey><password>«two words»</password>",
	"{&#34;password&#34;:&#34;«a&amp;b»&#34;} %22token%22%3A%22«a%2Fb»%22",
	`{"password"=>"«swordfish»"}`,
	`msg="password: |\n  «one\n  two»\nuser: bob"`,
	"password: |- «swordfish» user: bob",
	"aws configure set aws_secret_access_key «" + random + "»",
	"machine example.test login bot password «Sw0rdfish»",
	"Cookie: «theme=dark; session=" + random + "» sent",
	"https://bot:«ab/c+d#e»@example.test/a.git",
	"GOVC_URL=admin:«swordfish»@vcenter.example.test",
	"- name: DB_PASSWORD value: «swordfish» - name: ZONE value: a",
	"  «" + strings.Repeat("MIIEv+Q7", 8) + "»",
	`"- name: DB_PASSWORD\n  value: «swordfish»\n"`,
	"sshpass -p «swordfish» ssh host",
	"«hvs." + random + "» «sk-proj-" + random + "»",
	"az login --service-principal -u app -p «swordfish» --tenant t",
	"curl -s -u admin:«swordfish» https://example.test",
	`key -----BEGIN RSA PRIVATE KEY-----«\n` + pemLine + `\nab==\n»-----END RSA PRIVATE KEY----- is bad`,
	"-----BEGIN PRIVATE KEY-----« " + pemLine + " " + pemLine + "» (truncated)",
}

var innocentLines = []string{
	`[{"name":"REGION","value":"West2Europe"},{"name":"DB_PASSWORD","valueFrom":{}}]`,
	`{"value":"West2Europe","name":"REGION"}`,
	"+ sqlplus /nolog",
	"+ sqlplus scripts/init.sql",
	"+ export OS_AUTH=v3OidcPassword",
	"+ sed -e s/FEATURE_NAME/IPv6DualStack/g -e s/AWS_SSH_KEY/ShopE2eKey1/ cluster.yaml",
	"+ sed -i s/SIZE/Standard_D2s_v3/g db.yaml",
	"2 passed s/PASSWORD/West2Europe/",
	"",
	"NAME\tREADY\t• ⚙️ 日本語",
	`secret "x" not found`,
	`MountVolume.SetUp failed for volume "token" : secret "publisher-token" not found`,
	`failed to get secret: secrets "demo-kubeconfig" not found`,
	`failed to get secret: Secret "demo-ca" not found`,
	`failed to get secret "demo-token": Unauthorized`,
	`error reading "bootstrap-token": connection refused`,
	`"Reconciling" secret="default/demo-kubeconfig" key="default/demo"`,
	"InvalidClientTokenId: The security token included in the request is invalid",
	"failed to get token: connection refused",
	"failed to get token: EOF",
	"failed to get token: 401 Unauthorized",
	`failed to get token: "context deadline exceeded"`,
	`failed to fetch token: Post "https://oauth2.example.test/token": dial tcp: i/o timeout`,
	"failed to refresh token: oauth2: cannot fetch token: 400 Bad Request",
	"getting credentials: NoCredentialProviders: no valid providers in chain",
	"error getting credentials: exec: executable aws not found",
	"failed to load credentials: InvalidIdentityTokenException",
	"failed to read password: EOF",
	"failed to read password: inappropriate ioctl for device",
	"authorization: token has expired",
	"invalid bearer token, service account token has expired",
	`WWW-Authenticate: Bearer realm="https://r.test/token",service="r.test"`,
	"the --token flag is required",
	"docker login --password-stdin -u bot; mkdir -p out",
	"docker run -u 1000:1000 -p 80:80 image",
	"tool --token --verbose",
	"automountServiceAccountToken: true",
	"serviceAccountToken: {expirationSeconds: 3607}",
	"{ServiceAccountToken:nil,},VolumeProjection{Secret:(*v1.SecretVolumeSource)(nil), expandSecret=on",
	"secret: {secretName: webhook-cert}",
	"- key: node-role.kubernetes.io/control-plane",
	"GOOGLE_APPLICATION_CREDENTIALS=/etc/service-account/service-account.json",
	"--ssh-private-key /etc/ssh-key/private --token-file=/etc/token",
	"PASSWORD=${PASSWORD} TOKEN=$TOKEN API_KEY= SECRET=**** token=<nil>",
	"PWD=/home/prow --- PASS: TestToken (0.01s) sig=node [sig-auth] auth=oidc",
	"pull r.test/app@sha256:" + strings.Repeat("0a", 32),
	"docker://r.test:5000/app@sha256:" + strings.Repeat("0a", 32),
	"docker://app:v1@sha256:" + strings.Repeat("0a", 32),
	"ssh://git@example.test:22/a.git at 1d707d051a4bccbfa615a80f78f0a5b76d1d2c74",
	"status code: 400, request id: 0b8e5c52-7d1f-4c0a-9e55-3f1a2b4c5d6e",
	"--discovery-token-ca-cert-hash sha256:" + strings.Repeat("0a", 32),
	`event "master.17a3f0c2d9e8b1a4" on worker.c1234567890abcde.example.test`,
	"AWS_SSH_KEY=default CACHE_KEY=" + random[:20] + " KEY=" + random[:20] + " OLDPWD=C:/work",
	"usage: tool --token <token> [--password <password>]",
	"https://proxy.example.test:443/k8s.io/api/@v/list https://example.test/a@v1 REPO_URL=https://example.test/@a",
	"the token Secret was not found; secret demo-ca1 is missing; token v1.TokenRequest2",
	strings.Repeat("0a", 32),
	"invalid token value: unexpected end",
	"x509: invalid signature: crypto/rsa: verification error",
	"expected -----BEGIN PRIVATE KEY----- at the start of the file",
	"-----BEGIN CERTIFICATE----- " + pemLine + " -----END CERTIFICATE-----",
	"k8s.io/client-go/plugin/pkg/client/auth/token.go:114 +0x1d",
}

func plainAndMasked(marked string) (plain, masked string) {
	for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
		plain += part
		if i%2 == 1 {
			part = Mask
		}
		masked += part
	}
	return plain, masked
}

func TestSecretsAreMasked(t *testing.T) {
	for _, marked := range secretLines {
		line, want := plainAndMasked(marked)
		if got := Text(line); got != want {
			t.Errorf("Text(%s)\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestDiagnosticsAreKeptWithoutAllocating(t *testing.T) {
	for _, line := range innocentLines {
		if got := Text(line); got != line {
			t.Errorf("Text(%s)\n got %s", line, got)
		} else if allocations := testing.AllocsPerRun(1, func() { Text(line) }); allocations > 0 {
			t.Errorf("Text(%s) allocates %v times", line, allocations)
		}
	}
}

func TestControlCodesAreRemoved(t *testing.T) {
	for line, want := range map[string]string{
		"\x1b[1mSTEP:\x1b[0m\tgo\r\n":                      "STEP:\tgo",
		"\uFFFD[38;5;9m[FAILED]\uFFFD[0m \uFFFD[FAILED]":   "[FAILED] \uFFFD[FAILED]",
		"\x1b]8;;https://x.test\x1b\\link\x1b]8;;\x1b\\ a": "link a",
		"a\x00b\bc\x7f\u009bd\u202ee\u2066":                "abcde",
		"bad \x90 byte \x1b[0mkept":                        "bad \uFFFD byte kept",
		"one\n/close\rthree":                               "one /close three",
		"token: |\n  one\n  two\nend":                      "token: |   " + Mask + "   " + Mask + " end",
		"PASS\x1b[0mWORD=hunter2":                          "PASSWORD=" + Mask,
		"gh\u200bp_" + random:                              Mask,
	} {
		if got := Text(line); got != want {
			t.Errorf("Text(%q) = %q, want %q", line, got, want)
		}
	}
}

func TestQuoteCutsAfterMasking(t *testing.T) {
	lead := strings.Repeat("é", report.MaxQuote-6) + " "
	if got, want := Quote("  "+lead+"ghp_"+random), lead+Mask[:5]; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLines(t *testing.T) {
	const begin, end = "-----BEGIN EC PRIVATE KEY-----", "-----END EC PRIVATE KEY-----"
	full := "«" + pemLine + "»"
	for name, log := range map[string][]string{
		"plain":           {begin, full, full, "«Ab+/cw==»", end, pemLine},
		"prefixed":        {"10:00:01 + echo '" + begin, "10:00:01 " + full, "10:00:01 «Ab+/»", "10:00:01 " + end + "'", "done"},
		"encrypted":       {begin, "Proc-Type: 4,ENCRYPTED", "", full, end},
		"interrupted":     {begin, full, "Sending heartbeat", full, "«Ab==»" + end},
		"cut off":         {begin, full, "a", "b", "c", "d", "e", pemLine},
		"certificate":     {"-----BEGIN CERTIFICATE-----", pemLine, "-----END CERTIFICATE-----"},
		"variables":       {"  - name: DB_PASSWORD", "    value: «swordfish»", "  - name: ZONE", "    value: a", "    value: b"},
		"in JSON":         {`  "name": "API_TOKEN",`, `  "value": "«swordfish»"`},
		"block scalar":    {"db:", "  password: |", "    «two words»", "", "      «and: more»", "  user: bob", "    deeper"},
		"folded in list":  {"- client-secret: >-", "    «swordfish»", "  other: |", "    kept"},
		"stamped block":   {"10:00:01 token: |2", "10:00:01   «swordfish»", "10:00:01 user: bob"},
		"variable block":  {"- name: DB_PASSWORD", "  value: |", "    «swordfish»", "- name: ZONE", "  value: |", "    a"},
		"stamped value":   {"10:00:01 - name: DB_PASSWORD", "10:00:01   value: «swordfish»"},
		"value below":     {"password:", "  «sw0rdfish»", `"token":`, `  "«swordfish»",`, "Password:", "I0101 started"},
		"mapping below":   {"secret:", "  secretName: webhook-cert", "token:", "  ref:", "    a1b2c3"},
		"error below":     {"failed to get token:", "    connection refused", "failed to get token:", strings.Repeat(" ", 20) + "EOF"},
		"continued":       {`tool --password \`, `  «swordfish» \`, `  --zone \`, "  a"},
		"wide characters": {"- name: ZONE", strings.Repeat("東", maxKey)},
		"continued twice": {`docker login --token=«Zk8qLm3vTx9w» -p \`, "«qz7»"},
		"Secret":          {"data:", "  value: «c3dvcmRmaXNo»", "  mode: iptables", "kind: Secret", "stringData:", "  «clouds.yaml: a»", "type: Opaque"},
		"on one line":     {begin + full + end, pemLine},
	} {
		var lines Lines
		var got, want []string
		for _, marked := range log {
			line, masked := plainAndMasked(marked)
			buffer := []byte(line)
			got, want = append(got, string(lines.Append(nil, buffer))), append(want, masked)
			clear(buffer)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		for shown := range log {
			var passing Lines
			for _, marked := range log[:shown] {
				line, _ := plainAndMasked(marked)
				buffer := []byte(line)
				passing.Shield(buffer)
				clear(buffer)
			}
			if line, masked := plainAndMasked(log[shown]); passing.Text(line) != masked {
				t.Errorf("%s: %q is redacted differently if the lines above it are not shown", name, line)
			}
		}
	}
}

func FuzzText(f *testing.F) {
	for _, marked := range append(innocentLines, secretLines...) {
		line, _ := plainAndMasked(marked)
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		got := Text(line)
		if !utf8.ValidString(got) || strings.Map(printableRune, got) != got {
			t.Errorf("%q is not printable", got)
		}
		if again := Text(got); again != got {
			t.Errorf("a second pass turns %q into %q", got, again)
		}
		if quote := Quote(line); utf8.RuneCountInString(quote) > report.MaxQuote || !strings.Contains(got, quote) {
			t.Errorf("%q is no quote of %q", quote, got)
		}
		if masked := Text(line + " ghp_" + random); strings.Contains(masked, "ghp_"+random) {
			t.Errorf("a token survives in %q", masked)
		}
		lines := Lines{key: openKey{patience: 1, afterFullLine: true}}
		if inKey := lines.Text(line); Text(inKey) != inKey {
			t.Errorf("%q is not clean", inKey)
		}
		for part := range strings.SplitSeq(line, "\n") {
			if got := lines.Text(part); !utf8.ValidString(got) {
				t.Errorf("%q is not UTF-8", got)
			}
		}
	})
}

func BenchmarkText(b *testing.B) {
	for name, line := range map[string]string{
		"clean":  `W0202 04:52:50.571878    6103 validate_cluster.go:184] (will retry): error listing nodes: Get "https://192.0.2.1/api/v1/nodes": dial tcp 192.0.2.1:443: connect: connection refused`,
		"secret": "+ export AWS_SECRET_ACCESS_KEY=" + random,
		// Lines made to send the scanner back over the same text.
		"keys":    strings.Repeat("token=/", 1<<17),
		"quotes":  strings.Repeat(`token=\\\"/a `, 1<<16),
		"headers": strings.Repeat("-----BEGIN PRIVATE KEY----- ", 1<<15),
		"tags":    strings.Repeat("token>", 1<<17),
		"urls":    strings.Repeat("_url=", 1<<17),
		"words":   strings.Repeat("token a", 1<<17),
		"cookies": strings.Repeat("cookie=a; ", 1<<17),
		"tools":   strings.Repeat("mysql mongo curl ", 1<<16),
		"data":    strings.Repeat(`data:{a:"`, 1<<16),
		"members": strings.Repeat(`data: a: `, 1<<16),
		"echoes":  strings.Repeat("echo '[[ <<<", 1<<16),
		"servers": strings.Repeat("a@b/c", 1<<17),
		"names":   strings.Repeat("a", 1<<19) + strings.Repeat(` {"valueFrom":1,"name":"PASSWORD"}`, 1<<14),
		"edits":   strings.Repeat("sed s/ s/a sqlplus -a ", 1<<15),
		"dense":   strings.Repeat(" ", 1<<19) + strings.Repeat("0123456789abcdef ", 1<<15),
		"flags":   strings.Repeat("curl login -p $A -u ", 1<<15),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				Text(line)
			}
		})
	}
}
