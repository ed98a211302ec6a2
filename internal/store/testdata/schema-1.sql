-- A dump of a database as the first release left it, with a comment still to be published.
-- Never regenerate or edit it: a release that changes what is stored adds a dump of its own beside it.
BEGIN TRANSACTION;
CREATE TABLE checks (
    org      TEXT NOT NULL,
    repo     TEXT NOT NULL,
    number   BIGINT NOT NULL,
    location TEXT NOT NULL,
    sha      TEXT NOT NULL,
    job      TEXT NOT NULL,
    build_id TEXT NOT NULL,
    state    INTEGER NOT NULL,
    context  TEXT NOT NULL, -- of the commit status
    PRIMARY KEY (org, repo, number, location),
    FOREIGN KEY (org, repo, number) REFERENCES pulls ON DELETE CASCADE
);
INSERT INTO "checks" VALUES('kubernetes','kops',18226,'gs://example-ci-logs/pr-logs/pull/kops/18226/pull-kops-e2e-k8s-aws-calico/2138176033210241024','abcdef012345','pull-kops-e2e-k8s-aws-calico','2138176033210241024',1,'pull-kops-e2e-k8s-aws-calico');
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "goose_db_version" VALUES(1,0,1,'2026-12-31 06:49:48');
INSERT INTO "goose_db_version" VALUES(2,1,1,'2026-12-31 06:49:48');
CREATE TABLE private_use (
    since BIGINT NOT NULL
);
CREATE TABLE pulls (
    org         TEXT NOT NULL,
    repo        TEXT NOT NULL,
    number      BIGINT NOT NULL,
    revision    BIGINT NOT NULL,
    updated_at  BIGINT NOT NULL,
    ever_failed BOOLEAN NOT NULL,
    PRIMARY KEY (org, repo, number)
);
INSERT INTO "pulls" VALUES('kubernetes','kops',18226,3,1798699795,1);
CREATE TABLE replicas (
    id    TEXT PRIMARY KEY,
    beats BIGINT NOT NULL
);
INSERT INTO "replicas" VALUES('KS7BIG6XW2X5KZD5ZZDQJ4TWME',0);
CREATE TABLE reports (
    location    TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    format      INTEGER NOT NULL,   -- how body is encoded
    fingerprint TEXT NOT NULL,      -- of the analyzer and its rules
    body        TEXT NOT NULL
);
INSERT INTO "reports" VALUES('gs://example-ci-logs/pr-logs/pull/kops/18226/pull-kops-e2e-k8s-aws-calico/2138176033210241024',1,'1-bce857f51b19 https://prow.example','{"schema":1,"run":{"job":"pull-kops-e2e-k8s-aws-calico","build_id":"2138176033210241024","result":"failure","uuid":"202230cc-87da-4ca5-8b34-38102ab06cd3","type":"presubmit","context":"pull-kops-e2e-k8s-aws-calico","description":"Job failed.","started":"2026-12-30T07:31:15Z","finished":"2026-12-30T07:38:16Z","org":"kubernetes","repo":"kops","base_ref":"master","base_sha":"f239c63d75d178a8013f95e4431810c55b1595b9","pulls":[{"number":18226,"sha":"cb81603dff694ecf7d8e03e1bca422e8ef0f0786"}],"location":"gs://example-ci-logs/pr-logs/pull/kops/18226/pull-kops-e2e-k8s-aws-calico/2138176033210241024","url":"https://prow.example/view/gs/example-ci-logs/pr-logs/pull/kops/18226/pull-kops-e2e-k8s-aws-calico/2138176033210241024"},"category":"image-pull","summary":"The cluster never came up: an image could not be pulled for Pod ebs-csi-controller-h8k85dt966-v68rt (code = NotFound desc = failed to pull and unpack image \"public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9\": failed to resolve reference …: not found'').","failures":[{"category":"image-pull","confidence":"high","signature":"v1:75ac8ab4fbfccd12","signature_key":"kops validate cluster | Image aws-ebs-csi-driver | registry missing | not found","subject":"Image/public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9","summary":"The cluster never came up: an image could not be pulled for Pod ebs-csi-controller-h8k85dt966-v68rt (code = NotFound desc = failed to pull and unpack image \"public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9\": failed to resolve reference …: not found'').","evidence":[{"artifact":"artifacts/cluster-info/kube-system/events.yaml","line":13,"text":"rpc error: code = NotFound desc = failed to pull and unpack image \"public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9\":"},{"artifact":"artifacts/cluster-info/kube-system/events.yaml","line":12,"text":"message: ''Failed to pull image \"public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9\":"},{"artifact":"artifacts/cluster-info/kube-system/pods.yaml","line":61,"text":"message: Back-off pulling image \"public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9\""},{"artifact":"build-log.txt","line":151,"text":"Pod\tkube-system/ebs-csi-controller-h8k85dt966-v68rt\tsystem-cluster-critical pod \"ebs-csi-controller-h8k85dt966-v68rt\" is pending"},{"artifact":"build-log.txt","line":155,"text":"Error: validation failed: wait time exceeded during validation"}],"step":"kops validate cluster","remarks":["No test ran."],"chain":[{"summary":"Pod ebs-csi-controller-h8k85dt966-v68rt stayed pending","evidence":{"artifact":"build-log.txt","line":151,"text":"Pod\tkube-system/ebs-csi-controller-h8k85dt966-v68rt\tsystem-cluster-critical pod \"ebs-csi-controller-h8k85dt966-v68rt\" is pending"}},{"summary":"an image could not be pulled for Pod ebs-csi-controller-h8k85dt966-v68rt (Back-off pulling image \"public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9\")","evidence":{"artifact":"artifacts/cluster-info/kube-system/pods.yaml","line":61,"text":"message: Back-off pulling image \"public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9\""}},{"summary":"an image could not be pulled for Pod ebs-csi-controller-h8k85dt966-v68rt (code = NotFound desc = failed to pull and unpack image \"public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9\": failed to resolve reference …: not found'')","evidence":{"artifact":"artifacts/cluster-info/kube-system/events.yaml","line":13,"text":"rpc error: code = NotFound desc = failed to pull and unpack image \"public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9\":"}}],"findings":[{"role":"cause","kind":"Pod","names":["ebs-csi-controller-h8k85dt966-v68rt"],"reason":"pending","since":{"round":6,"line":66,"clock":"07:35:48","seconds":146}}],"rule":{"id":"image-not-found","title":"The container image does not exist","advice":"Check the tag and the architecture, and that the job which publishes the image has finished."}}],"tests":{"passed":0,"failed":0,"skipped":0,"flaky":0},"steps":[{"name":"pre-run clean-up","outcome":"tolerated","first_line":9,"last_line":11},{"name":"kops create cluster","outcome":"passed","first_line":12,"last_line":15},{"name":"kops update cluster","outcome":"passed","first_line":17,"last_line":24},{"name":"kops validate cluster","outcome":"failed","first_line":28,"last_line":155},{"name":"kops toolbox dump","outcome":"unknown","first_line":156,"last_line":160},{"name":"kops delete cluster","outcome":"passed","first_line":161,"last_line":177}],"loops":[{"name":"kops tasks","artifact":"build-log.txt","rounds":4,"outcome":"passed","timed":true,"first":{"round":1,"line":18,"clock":"07:32:45"},"last":{"round":4,"line":22,"clock":"07:32:49","seconds":4},"phases":[{"rounds":4,"summary":"tasks running","first":{"round":1,"line":18,"clock":"07:32:45"},"last":{"round":4,"line":22,"clock":"07:32:49","seconds":4},"end":"cleared"}],"conditions":[]},{"name":"kops validate cluster","artifact":"build-log.txt","rounds":11,"outcome":"failed","decisive":true,"timed":true,"first":{"round":1,"line":31,"clock":"07:33:22"},"last":{"round":11,"line":138,"clock":"07:36:50","seconds":208},"phases":[{"rounds":4,"summary":"API unreachable (timeout)","first":{"round":1,"line":31,"clock":"07:33:22"},"last":{"round":4,"line":34,"clock":"07:35:23","seconds":121},"end":"cleared"},{"rounds":1,"summary":"Machine not joined (2), coredns-autoscaler pending and 1 more","first":{"round":5,"line":35,"clock":"07:35:36","seconds":134},"last":{"round":5,"line":35,"clock":"07:35:36","seconds":134},"end":"cleared"},{"rounds":6,"summary":"no change: ebs-csi-controller pending","first":{"round":6,"line":53,"clock":"07:35:48","seconds":146},"last":{"round":11,"line":138,"clock":"07:36:50","seconds":208},"end":"open"}],"conditions":[{"subject":"API server","reason":"timeout","end":"cleared","group":"API server","spans":[{"first":{"round":1,"line":31,"clock":"07:33:22"},"last":{"round":4,"line":34,"clock":"07:35:23","seconds":121},"reason":"timeout","message":"(will retry): unexpected error during validation: error listing nodes: Get \"https://api-e2e-e7c514845a-e9124-3b6adf07.elb.example.com/api/v1/nodes\": dial tcp 192.0.2.230:443: i/o timeout"}]},{"subject":"Machine/i-011e7c390acf72528","reason":"not joined","end":"cleared","group":"Machine","spans":[{"first":{"round":5,"line":46,"clock":"07:35:36","seconds":134},"last":{"round":5,"line":46,"clock":"07:35:36","seconds":134},"reason":"not joined","message":"Machine\ti-011e7c390acf72528\t\t\t\tmachine \"i-011e7c390acf72528\" has not yet joined cluster"}]},{"subject":"Machine/i-06869190073aed0fc","reason":"not joined","end":"cleared","group":"Machine","spans":[{"first":{"round":5,"line":47,"clock":"07:35:36","seconds":134},"last":{"round":5,"line":47,"clock":"07:35:36","seconds":134},"reason":"not joined","message":"Machine\ti-06869190073aed0fc\t\t\t\tmachine \"i-06869190073aed0fc\" has not yet joined cluster"}]},{"subject":"Pod/kube-system/coredns-autoscaler-jlbq8c6pj8-7pskg","reason":"pending","end":"cleared","group":"coredns-autoscaler","spans":[{"first":{"round":5,"line":48,"clock":"07:35:36","seconds":134},"last":{"round":5,"line":48,"clock":"07:35:36","seconds":134},"reason":"pending","message":"Pod\tkube-system/coredns-autoscaler-jlbq8c6pj8-7pskg\tsystem-cluster-critical pod \"coredns-autoscaler-jlbq8c6pj8-7pskg\" is pending"}]},{"subject":"Pod/kube-system/coredns-tkf54szg64-zs4dp","reason":"pending","end":"cleared","group":"coredns","spans":[{"first":{"round":5,"line":49,"clock":"07:35:36","seconds":134},"last":{"round":5,"line":49,"clock":"07:35:36","seconds":134},"reason":"pending","message":"Pod\tkube-system/coredns-tkf54szg64-zs4dp\t\tsystem-cluster-critical pod \"coredns-tkf54szg64-zs4dp\" is pending"}]},{"subject":"Pod/kube-system/ebs-csi-controller-h8k85dt966-v68rt","reason":"pending","end":"open","role":"cause","group":"ebs-csi-controller","spans":[{"first":{"round":6,"line":66,"clock":"07:35:48","seconds":146},"last":{"round":11,"line":151,"clock":"07:36:50","seconds":208},"reason":"pending","message":"Pod\tkube-system/ebs-csi-controller-h8k85dt966-v68rt\tsystem-cluster-critical pod \"ebs-csi-controller-h8k85dt966-v68rt\" is pending"}]}]},{"name":"Dumping node i-00975a3dbacd0d2d2","artifact":"build-log.txt","rounds":3,"outcome":"unknown","timed":true,"first":{"round":1,"line":157,"clock":"07:37:04"},"last":{"round":3,"line":159,"clock":"07:37:08","seconds":4},"phases":[{"rounds":3,"summary":"no change: Dumping node i-00975a3dbacd0d2d2 repeats","first":{"round":1,"line":157,"clock":"07:37:04"},"last":{"round":3,"line":159,"clock":"07:37:08","seconds":4},"end":"open"}],"conditions":[{"subject":"Dumping node i-00975a3dbacd0d2d2","reason":"repeats","end":"open","group":"Dumping node i-00975a3dbacd0d2d2","spans":[{"first":{"round":1,"line":157,"clock":"07:37:04"},"last":{"round":3,"line":159,"clock":"07:37:08","seconds":4},"reason":"repeats","message":"Dumping node i-00975a3dbacd0d2d2"}]}]}],"noise":[{"summary":"pre-run clean-up","count":1,"example":{"artifact":"build-log.txt","line":10,"text":"failed to run /home/prow/go/src/k8s.io/kops/_rundir/202230cc/kops get cluster e2e-e7c514845a-e9124.tests.example.com -ojson; stderr=Error: cluster not found \"e2e-e7c514845a-e9124.tests.example.com\""}},{"summary":"a metadata look-up that has a fall-back","count":1,"example":{"artifact":"build-log.txt","line":11,"text":"failed to get external ip from metadata service: http://metadata.google.internal/computeMetadata/v1/instance/network-interfaces/0/access-configs/0/external-ip returned 404"}},{"summary":"errors that a retry got past","count":1,"example":{"artifact":"build-log.txt","line":19,"text":"CA private key was not found"}},{"summary":"log collection","count":1,"example":{"artifact":"build-log.txt","line":160,"text":"error dumping node i-011e7c390acf72528: error executing command \"sudo nft list ruleset\": Process exited with status 1"}}],"history":{"verdict":"persistent","runs":3,"matching":2,"first_seen":"2137897873616932864","last_pass":"2137108903173820416","summary":"Same failure in 2 of the last 3 runs, since 29 December; last pass at 97db1b2, first failure at 8f07725.","compare_url":"https://github.com/kubernetes/kops/compare/97db1b24a9f75df07ae225ede44bdd623db3bcc4...8f07725a462e3b55398135ddd277e9625aef6dd3","facts":["Also failed this way on 2 other pull requests since 29 December."]}}');
INSERT INTO "reports" VALUES('gs://example-ci-logs/logs/e2e-kops-aws-cni-cilium/2138201502496329728',1,'1-bce857f51b19 https://prow.example','{"schema":1,"run":{"job":"e2e-kops-aws-cni-cilium","build_id":"2138201502496329728","result":"failure","uuid":"db821579-baef-4cfc-9a80-ec25ab6cb71b","type":"periodic","description":"Job failed.","started":"2026-12-30T09:12:27Z","finished":"2026-12-30T09:19:40Z","org":"kubernetes","repo":"kops","base_ref":"master","base_sha":"f239c63d75d178a8013f95e4431810c55b1595b9","location":"gs://example-ci-logs/logs/e2e-kops-aws-cni-cilium/2138201502496329728","url":"https://prow.example/view/gs/example-ci-logs/logs/e2e-kops-aws-cni-cilium/2138201502496329728"},"category":"networking","summary":"The cluster never came up: Pod cilium-bcmbn stopped with an error (failed to start: failed to initialize WireGuard: WireGuard not supported by the Linux kernel (netlink: operation not supported)).","failures":[{"category":"networking","confidence":"medium","signature":"v1:8e97ddd254a87b71","signature_key":"kops validate cluster | workload cilium |  | failed to start failed to initialize WireGuard WireGuard","subject":"Pod/kube-system/cilium-bcmbn","summary":"The cluster never came up: Pod cilium-bcmbn stopped with an error (failed to start: failed to initialize WireGuard: WireGuard not supported by the Linux kernel (netlink: operation not supported)).","evidence":[{"artifact":"artifacts/cluster-info/kube-system/cilium-bcmbn/cilium-agent.previous.log","line":6,"text":"time=\"2026-12-30T09:17:25Z\" level=fatal msg=\"failed to start: failed to initialize WireGuard: WireGuard not supported by the Linux kernel (netlink: operation not supported)\" subsys=daemon"},{"artifact":"artifacts/cluster-info/kube-system/pods.yaml","line":105,"text":"message: back-off 2m40s restarting failed container=cilium-agent pod=cilium-bcmbn_kube-system(5cd17161-a861-48c0-9f00-05f10196e37d)"},{"artifact":"build-log.txt","line":206,"text":"Pod\tkube-system/cilium-bcmbn\t\t\tsystem-node-critical pod \"cilium-bcmbn\" is not ready (cilium-agent)"},{"artifact":"build-log.txt","line":207,"text":"Pod\tkube-system/cilium-tsbjx\t\t\tsystem-node-critical pod \"cilium-tsbjx\" is not ready (cilium-agent)"},{"artifact":"build-log.txt","line":214,"text":"Error: validation failed: wait time exceeded during validation"}],"step":"kops validate cluster","remarks":["No test ran."],"chain":[{"summary":"Pod cilium-bcmbn and 1 more like it stayed not ready (cilium-agent)","evidence":{"artifact":"build-log.txt","line":206,"text":"Pod\tkube-system/cilium-bcmbn\t\t\tsystem-node-critical pod \"cilium-bcmbn\" is not ready (cilium-agent)"}},{"summary":"container cilium-agent of Pod cilium-bcmbn keeps crashing","evidence":{"artifact":"artifacts/cluster-info/kube-system/pods.yaml","line":105,"text":"message: back-off 2m40s restarting failed container=cilium-agent pod=cilium-bcmbn_kube-system(5cd17161-a861-48c0-9f00-05f10196e37d)"}},{"summary":"Pod cilium-bcmbn stopped with an error (failed to start: failed to initialize WireGuard: WireGuard not supported by the Linux kernel (netlink: operation not supported))","evidence":{"artifact":"artifacts/cluster-info/kube-system/cilium-bcmbn/cilium-agent.previous.log","line":6,"text":"time=\"2026-12-30T09:17:25Z\" level=fatal msg=\"failed to start: failed to initialize WireGuard: WireGuard not supported by the Linux kernel (netlink: operation not supported)\" subsys=daemon"}}],"findings":[{"role":"cause","kind":"Pod","names":["cilium-bcmbn","cilium-tsbjx"],"reason":"not ready (cilium-agent)","since":{"round":6,"line":68,"clock":"09:17:01","seconds":146}},{"role":"follows","kind":"Pod","names":["coredns-autoscaler-lhj69pwfhs-shkb5","coredns-vr2lcjv8ll-xqh2f","ebs-csi-controller-8wrxgc22hm-hn4sc"],"reason":"pending","since":{"round":5,"line":48,"clock":"09:16:48","seconds":133}},{"role":"follows","kind":"Node","names":["i-06e37a033b98cbf05","i-08360dbab6b940f02"],"reason":"not ready","since":{"round":6,"line":66,"clock":"09:17:01","seconds":146}}]}],"tests":{"passed":0,"failed":0,"skipped":0,"flaky":0},"steps":[{"name":"pre-run clean-up","outcome":"tolerated","first_line":9,"last_line":11},{"name":"kops create cluster","outcome":"passed","first_line":12,"last_line":15},{"name":"kops update cluster","outcome":"passed","first_line":17,"last_line":24},{"name":"kops validate cluster","outcome":"failed","first_line":28,"last_line":214},{"name":"kops toolbox dump","outcome":"unknown","first_line":215,"last_line":219},{"name":"kops delete cluster","outcome":"passed","first_line":220,"last_line":236}],"loops":[{"name":"kops tasks","artifact":"build-log.txt","rounds":4,"outcome":"passed","timed":true,"first":{"round":1,"line":18,"clock":"09:13:57"},"last":{"round":4,"line":22,"clock":"09:14:01","seconds":4},"phases":[{"rounds":4,"summary":"tasks running","first":{"round":1,"line":18,"clock":"09:13:57"},"last":{"round":4,"line":22,"clock":"09:14:01","seconds":4},"end":"cleared"}],"conditions":[]},{"name":"kops validate cluster","artifact":"build-log.txt","rounds":12,"outcome":"failed","decisive":true,"timed":true,"first":{"round":1,"line":31,"clock":"09:14:35"},"last":{"round":12,"line":191,"clock":"09:18:15","seconds":220},"phases":[{"rounds":4,"summary":"API unreachable (timeout)","first":{"round":1,"line":31,"clock":"09:14:35"},"last":{"round":4,"line":34,"clock":"09:16:36","seconds":121},"end":"cleared"},{"rounds":1,"summary":"Machine not joined (2), coredns-autoscaler pending and 1 more","first":{"round":5,"line":35,"clock":"09:16:48","seconds":133},"last":{"round":5,"line":35,"clock":"09:16:48","seconds":133},"end":"cleared"},{"rounds":7,"summary":"no change: coredns-autoscaler pending, coredns pending and 3 more","first":{"round":6,"line":53,"clock":"09:17:01","seconds":146},"last":{"round":12,"line":191,"clock":"09:18:15","seconds":220},"end":"open"}],"conditions":[{"subject":"API server","reason":"timeout","end":"cleared","group":"API server","spans":[{"first":{"round":1,"line":31,"clock":"09:14:35"},"last":{"round":4,"line":34,"clock":"09:16:36","seconds":121},"reason":"timeout","message":"(will retry): unexpected error during validation: error listing nodes: Get \"https://api-e2e-74eff7610c-673ca-5e7934b2.elb.example.com/api/v1/nodes\": dial tcp 192.0.2.152:443: i/o timeout"}]},{"subject":"Machine/i-06e37a033b98cbf05","reason":"not joined","end":"cleared","group":"Machine","spans":[{"first":{"round":5,"line":46,"clock":"09:16:48","seconds":133},"last":{"round":5,"line":46,"clock":"09:16:48","seconds":133},"reason":"not joined","message":"Machine\ti-06e37a033b98cbf05\t\t\t\tmachine \"i-06e37a033b98cbf05\" has not yet joined cluster"}]},{"subject":"Machine/i-08360dbab6b940f02","reason":"not joined","end":"cleared","group":"Machine","spans":[{"first":{"round":5,"line":47,"clock":"09:16:48","seconds":133},"last":{"round":5,"line":47,"clock":"09:16:48","seconds":133},"reason":"not joined","message":"Machine\ti-08360dbab6b940f02\t\t\t\tmachine \"i-08360dbab6b940f02\" has not yet joined cluster"}]},{"subject":"Pod/kube-system/coredns-autoscaler-lhj69pwfhs-shkb5","reason":"pending","end":"open","role":"follows","group":"coredns-autoscaler","spans":[{"first":{"round":5,"line":48,"clock":"09:16:48","seconds":133},"last":{"round":12,"line":208,"clock":"09:18:15","seconds":220},"reason":"pending","message":"Pod\tkube-system/coredns-autoscaler-lhj69pwfhs-shkb5\tsystem-cluster-critical pod \"coredns-autoscaler-lhj69pwfhs-shkb5\" is pending"}]},{"subject":"Pod/kube-system/coredns-vr2lcjv8ll-xqh2f","reason":"pending","end":"open","role":"follows","group":"coredns","spans":[{"first":{"round":5,"line":49,"clock":"09:16:48","seconds":133},"last":{"round":12,"line":209,"clock":"09:18:15","seconds":220},"reason":"pending","message":"Pod\tkube-system/coredns-vr2lcjv8ll-xqh2f\t\tsystem-cluster-critical pod \"coredns-vr2lcjv8ll-xqh2f\" is pending"}]},{"subject":"Node/i-06e37a033b98cbf05","reason":"not ready","end":"open","role":"follows","group":"Node","spans":[{"first":{"round":6,"line":66,"clock":"09:17:01","seconds":146},"last":{"round":12,"line":204,"clock":"09:18:15","seconds":220},"reason":"not ready","message":"Node\ti-06e37a033b98cbf05\t\t\t\tnode \"i-06e37a033b98cbf05\" of role \"node\" is not ready"}]},{"subject":"Node/i-08360dbab6b940f02","reason":"not ready","end":"open","role":"follows","group":"Node","spans":[{"first":{"round":6,"line":67,"clock":"09:17:01","seconds":146},"last":{"round":12,"line":205,"clock":"09:18:15","seconds":220},"reason":"not ready","message":"Node\ti-08360dbab6b940f02\t\t\t\tnode \"i-08360dbab6b940f02\" of role \"node\" is not ready"}]},{"subject":"Pod/kube-system/cilium-bcmbn","reason":"not ready (cilium-agent)","end":"open","role":"cause","group":"cilium","spans":[{"first":{"round":6,"line":68,"clock":"09:17:01","seconds":146},"last":{"round":12,"line":206,"clock":"09:18:15","seconds":220},"reason":"not ready (cilium-agent)","message":"Pod\tkube-system/cilium-bcmbn\t\t\tsystem-node-critical pod \"cilium-bcmbn\" is not ready (cilium-agent)"}]},{"subject":"Pod/kube-system/cilium-tsbjx","reason":"not ready (cilium-agent)","end":"open","role":"cause","group":"cilium","spans":[{"first":{"round":6,"line":69,"clock":"09:17:01","seconds":146},"last":{"round":12,"line":207,"clock":"09:18:15","seconds":220},"reason":"not ready (cilium-agent)","message":"Pod\tkube-system/cilium-tsbjx\t\t\tsystem-node-critical pod \"cilium-tsbjx\" is not ready (cilium-agent)"}]},{"subject":"Pod/kube-system/ebs-csi-controller-8wrxgc22hm-hn4sc","reason":"pending","end":"open","role":"follows","group":"ebs-csi-controller","spans":[{"first":{"round":6,"line":72,"clock":"09:17:01","seconds":146},"last":{"round":12,"line":210,"clock":"09:18:15","seconds":220},"reason":"pending","message":"Pod\tkube-system/ebs-csi-controller-8wrxgc22hm-hn4sc\tsystem-cluster-critical pod \"ebs-csi-controller-8wrxgc22hm-hn4sc\" is pending"}]}]},{"name":"Dumping node i-0afc43542e730e6ad","artifact":"build-log.txt","rounds":3,"outcome":"unknown","timed":true,"first":{"round":1,"line":216,"clock":"09:18:28"},"last":{"round":3,"line":218,"clock":"09:18:33","seconds":5},"phases":[{"rounds":3,"summary":"no change: Dumping node i-0afc43542e730e6ad repeats","first":{"round":1,"line":216,"clock":"09:18:28"},"last":{"round":3,"line":218,"clock":"09:18:33","seconds":5},"end":"open"}],"conditions":[{"subject":"Dumping node i-0afc43542e730e6ad","reason":"repeats","end":"open","group":"Dumping node i-0afc43542e730e6ad","spans":[{"first":{"round":1,"line":216,"clock":"09:18:28"},"last":{"round":3,"line":218,"clock":"09:18:33","seconds":5},"reason":"repeats","message":"Dumping node i-0afc43542e730e6ad"}]}]}],"noise":[{"summary":"pre-run clean-up","count":1,"example":{"artifact":"build-log.txt","line":10,"text":"failed to run /home/prow/go/src/k8s.io/kops/_rundir/db821579/kops get cluster e2e-74eff7610c-673ca.tests.example.com -ojson; stderr=Error: cluster not found \"e2e-74eff7610c-673ca.tests.example.com\""}},{"summary":"a metadata look-up that has a fall-back","count":1,"example":{"artifact":"build-log.txt","line":11,"text":"failed to get external ip from metadata service: http://metadata.google.internal/computeMetadata/v1/instance/network-interfaces/0/access-configs/0/external-ip returned 404"}},{"summary":"errors that a retry got past","count":1,"example":{"artifact":"build-log.txt","line":19,"text":"CA private key was not found"}},{"summary":"log collection","count":1,"example":{"artifact":"build-log.txt","line":219,"text":"error dumping node i-06e37a033b98cbf05: error executing command \"sudo nft list ruleset\": Process exited with status 1"}}],"history":{"verdict":"persistent","runs":3,"matching":2,"first_seen":"2137476849003925504","last_pass":"2137114400941674496","summary":"Same failure in 2 of the last 3 runs, since 28 December; last pass at 97db1b2, first failure at 45159e1.","compare_url":"https://github.com/kubernetes/kops/compare/97db1b24a9f75df07ae225ede44bdd623db3bcc4...45159e1ae1b825b708f4e8c7061e721784417df5"}}');
CREATE TABLE river_job (
    id integer PRIMARY KEY AUTOINCREMENT,
    args blob NOT NULL DEFAULT (jsonb('{}')),
    attempt integer NOT NULL DEFAULT 0,
    attempted_at timestamp,
    attempted_by blob, -- json
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    errors blob, -- json
    finalized_at timestamp,
    kind text NOT NULL,
    max_attempts integer NOT NULL DEFAULT 25,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    priority integer NOT NULL DEFAULT 1,
    queue text NOT NULL DEFAULT 'default',
    state text NOT NULL DEFAULT 'available',
    scheduled_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    tags blob NOT NULL DEFAULT (jsonb('[]')),
    unique_key blob,
    unique_states integer,
    CONSTRAINT finalized_or_finalized_at_null CHECK (
        (finalized_at IS NULL AND state NOT IN ('cancelled', 'completed', 'discarded')) OR
        (finalized_at IS NOT NULL AND state IN ('cancelled', 'completed', 'discarded'))
    ),
    CONSTRAINT priority_in_range CHECK (priority >= 1 AND priority <= 4),
    CONSTRAINT queue_length CHECK (length(queue) > 0 AND length(queue) < 128),
    CONSTRAINT kind_length CHECK (length(kind) > 0 AND length(kind) < 128),
    CONSTRAINT state_valid CHECK (state IN ('available', 'cancelled', 'completed', 'discarded', 'pending', 'retryable', 'running', 'scheduled'))
);
INSERT INTO "river_job" VALUES(8,X'CC2D4770756C6CCC26376F7267A76B756265726E65746573477265706F476B6F7073676E756D626572533138323236',0,'2026-12-31 06:49:55.254',X'CB1CC71A4B53374249473658573258354B5A44355A5A44514A3454574D45','2026-12-31 06:49:55.208',NULL,NULL,'publish',25,X'CC30C71272697665723A756E697175655F6E6F6E6365C710326564356464613863373039653132647A736E6F6F7A65731331',1,'publish','available','2026-12-31 06:49:56.261',X'0B',X'21435BAFC4604177D5E33A92EB0FF95FAEDCFFBE6FF584B0DB0A6D1CA59B7688',241);
CREATE TABLE river_leader (
    elected_at timestamp NOT NULL,
    expires_at timestamp NOT NULL,
    leader_id text NOT NULL,
    name text PRIMARY KEY NOT NULL DEFAULT 'default' CHECK (name = 'default'),
    CONSTRAINT name_length CHECK (length(name) > 0 AND length(name) < 128),
    CONSTRAINT leader_id_length CHECK (length(leader_id) > 0 AND length(leader_id) < 128)
);
CREATE TABLE river_migration (
    line text NOT NULL,
    version integer NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT line_length CHECK (length(line) > 0 AND length(line) < 128),
    CONSTRAINT version_gte_1 CHECK (version >= 1),
    PRIMARY KEY (line, version)
);
INSERT INTO "river_migration" VALUES('main',1,'2026-12-31 06:49:48');
INSERT INTO "river_migration" VALUES('main',2,'2026-12-31 06:49:48');
INSERT INTO "river_migration" VALUES('main',3,'2026-12-31 06:49:48');
INSERT INTO "river_migration" VALUES('main',4,'2026-12-31 06:49:48');
INSERT INTO "river_migration" VALUES('main',5,'2026-12-31 06:49:48');
INSERT INTO "river_migration" VALUES('main',6,'2026-12-31 06:49:48');
INSERT INTO "river_migration" VALUES('main',7,'2026-12-31 06:49:48');
INSERT INTO "river_migration" VALUES('main',8,'2026-12-31 06:49:48');
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO "river_queue" VALUES('publish','2026-12-31 06:49:48.133',X'0C',NULL,'2026-12-31 06:49:48.133');
INSERT INTO "river_queue" VALUES('history','2026-12-31 06:49:48.138',X'0C',NULL,'2026-12-31 06:49:48.138');
INSERT INTO "river_queue" VALUES('upkeep','2026-12-31 06:49:48.139',X'0C',NULL,'2026-12-31 06:49:48.139');
INSERT INTO "river_queue" VALUES('analyze','2026-12-31 06:49:48.139',X'0C',NULL,'2026-12-31 06:49:48.139');
CREATE TABLE runs (
    location      TEXT PRIMARY KEY, -- gs://BUCKET/DIR
    job           TEXT NOT NULL,
    build_id      TEXT NOT NULL,
    uuid          TEXT NOT NULL,
    pull          BIGINT NOT NULL,  -- 0 unless one pull request was tested
    result        TEXT NOT NULL,
    category      TEXT NOT NULL,
    summary       TEXT NOT NULL,
    signature     TEXT NOT NULL,    -- of the root cause; empty when there is none
    signature_key TEXT NOT NULL,
    scope         TEXT NOT NULL,    -- the job, when the signature is generic; else empty
    ran_at        BIGINT NOT NULL,
    day           BIGINT NOT NULL,  -- ran_at, in whole days
    analyzed_at   BIGINT NOT NULL,
    settled_by    TEXT NOT NULL     -- the analyzer's fingerprint, if it saw the whole run; else empty
);
INSERT INTO "runs" VALUES('gs://example-ci-logs/pr-logs/pull/kops/18226/pull-kops-e2e-k8s-aws-calico/2138176033210241024','pull-kops-e2e-k8s-aws-calico','2138176033210241024','202230cc-87da-4ca5-8b34-38102ab06cd3',18226,'failure','image-pull','The cluster never came up: an image could not be pulled for Pod ebs-csi-controller-h8k85dt966-v68rt (code = NotFound desc = failed to pull and unpack image "public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.54.9": failed to resolve reference …: not found'').','v1:75ac8ab4fbfccd12','kops validate cluster | Image aws-ebs-csi-driver | registry missing | not found','',1798615875,20817,1798699789,'1-bce857f51b19 https://prow.example');
INSERT INTO "runs" VALUES('gs://example-ci-logs/logs/e2e-kops-aws-cni-cilium/2138201502496329728','e2e-kops-aws-cni-cilium','2138201502496329728','db821579-baef-4cfc-9a80-ec25ab6cb71b',0,'failure','networking','The cluster never came up: Pod cilium-bcmbn stopped with an error (failed to start: failed to initialize WireGuard: WireGuard not supported by the Linux kernel (netlink: operation not supported)).','v1:8e97ddd254a87b71','kops validate cluster | workload cilium |  | failed to start failed to initialize WireGuard WireGuard','',1798621947,20817,1798699793,'1-bce857f51b19 https://prow.example');
CREATE TABLE watched (
    folder   TEXT NOT NULL, -- gs://BUCKET/DIR of the job
    build_id TEXT NOT NULL,
    seen_at  BIGINT NOT NULL,
    done     BOOLEAN NOT NULL,
    PRIMARY KEY (folder, build_id)
);
CREATE INDEX runs_by_build_id ON runs (build_id);
CREATE INDEX runs_by_uuid ON runs (uuid);
CREATE INDEX runs_by_time ON runs (ran_at, location);
CREATE INDEX runs_by_job ON runs (job, ran_at, location);
CREATE INDEX runs_by_category ON runs (category, ran_at, location);
CREATE INDEX runs_by_day ON runs (day, signature, scope);
CREATE INDEX runs_by_cause ON runs (signature, scope, day, job, ran_at);
CREATE INDEX checks_by_location ON checks (location);
CREATE INDEX checks_by_commit ON checks (sha, context);
CREATE INDEX river_notification_created_at_idx ON river_notification (created_at);
CREATE INDEX river_notification_topic_id_idx ON river_notification (topic, id);
CREATE INDEX river_job_kind ON river_job (kind);
CREATE INDEX river_job_state_and_finalized_at_index ON river_job (state, finalized_at) WHERE finalized_at IS NOT NULL;
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);
CREATE UNIQUE INDEX river_job_unique_idx ON river_job (unique_key)
    WHERE unique_key IS NOT NULL
        AND unique_states IS NOT NULL
        AND CASE state
            WHEN 'available' THEN unique_states & (1 << 0)
            WHEN 'cancelled' THEN unique_states & (1 << 1)
            WHEN 'completed' THEN unique_states & (1 << 2)
            WHEN 'discarded' THEN unique_states & (1 << 3)
            WHEN 'pending'   THEN unique_states & (1 << 4)
            WHEN 'retryable' THEN unique_states & (1 << 5)
            WHEN 'running'   THEN unique_states & (1 << 6)
            WHEN 'scheduled' THEN unique_states & (1 << 7)
            ELSE 0
        END >= 1;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('goose_db_version',2);
INSERT INTO "sqlite_sequence" VALUES('river_job',8);
INSERT INTO "sqlite_sequence" VALUES('river_notification',8);
COMMIT;
