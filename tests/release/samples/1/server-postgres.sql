--
-- PostgreSQL database dump
--

\restrict WaUM2gOGgIKdXbPOLT7lwuMKWO8vfuH95hZ2abKXVBjX1HdhNO2Eh13AegpZlYE

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: alembic_version; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: assessments; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.assessments (
    project text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    store bytea NOT NULL
);


--
-- Name: attempts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.attempts (
    project text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    clone text NOT NULL COLLATE pg_catalog."C",
    started text COLLATE pg_catalog."C",
    parent text COLLATE pg_catalog."C",
    workflow text COLLATE pg_catalog."C",
    data text COLLATE pg_catalog."C"
);


--
-- Name: audit_log; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit_log (
    number bigint NOT NULL,
    workspace text NOT NULL COLLATE pg_catalog."C",
    project text COLLATE pg_catalog."C",
    at text NOT NULL COLLATE pg_catalog."C",
    actor text NOT NULL COLLATE pg_catalog."C",
    token text COLLATE pg_catalog."C",
    action text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    details json NOT NULL
);


--
-- Name: audit_log_number_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.audit_log_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: audit_log_number_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.audit_log_number_seq OWNED BY public.audit_log.number;


--
-- Name: device_manifests; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.device_manifests (
    project text NOT NULL COLLATE pg_catalog."C",
    token text NOT NULL COLLATE pg_catalog."C",
    clone text NOT NULL COLLATE pg_catalog."C",
    reported text NOT NULL COLLATE pg_catalog."C",
    manifest json NOT NULL
);


--
-- Name: issue_lists; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.issue_lists (
    project text NOT NULL COLLATE pg_catalog."C",
    at text NOT NULL COLLATE pg_catalog."C",
    issues json NOT NULL
);


--
-- Name: jobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.jobs (
    project text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    due text NOT NULL COLLATE pg_catalog."C",
    finished text COLLATE pg_catalog."C",
    failure text COLLATE pg_catalog."C",
    result json
);


--
-- Name: kept_texts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.kept_texts (
    project text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: members; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.members (
    id text NOT NULL COLLATE pg_catalog."C",
    workspace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    projects json,
    created text NOT NULL COLLATE pg_catalog."C",
    removed text COLLATE pg_catalog."C"
);


--
-- Name: package_items; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.package_items (
    project text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    since integer NOT NULL,
    until integer,
    lesson text NOT NULL COLLATE pg_catalog."C",
    version text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: package_versions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.package_versions (
    project text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    created text NOT NULL COLLATE pg_catalog."C",
    target json NOT NULL,
    size integer NOT NULL,
    added integer NOT NULL,
    removed integer NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    share integer NOT NULL,
    reason text COLLATE pg_catalog."C"
);


--
-- Name: projects; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.projects (
    id text NOT NULL COLLATE pg_catalog."C",
    workspace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    created text NOT NULL COLLATE pg_catalog."C",
    repository text COLLATE pg_catalog."C",
    branch text COLLATE pg_catalog."C",
    commit text COLLATE pg_catalog."C"
);


--
-- Name: receipt_marks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.receipt_marks (
    project text NOT NULL COLLATE pg_catalog."C",
    clone text NOT NULL COLLATE pg_catalog."C",
    mark text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: receipt_positions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.receipt_positions (
    project text NOT NULL COLLATE pg_catalog."C",
    last bigint NOT NULL
);


--
-- Name: receipts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.receipts (
    project text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    at text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    attempt text COLLATE pg_catalog."C",
    lesson text COLLATE pg_catalog."C",
    version text COLLATE pg_catalog."C",
    data text NOT NULL COLLATE pg_catalog."C",
    device text COLLATE pg_catalog."C",
    clone text COLLATE pg_catalog."C",
    tokens integer,
    fired text COLLATE pg_catalog."C"
);


--
-- Name: records; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.records (
    workspace text NOT NULL COLLATE pg_catalog."C",
    shelf text NOT NULL COLLATE pg_catalog."C",
    path text NOT NULL COLLATE pg_catalog."C",
    body text COLLATE pg_catalog."C",
    source text NOT NULL COLLATE pg_catalog."C",
    upstream text COLLATE pg_catalog."C",
    revision bigint NOT NULL
);


--
-- Name: rollouts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rollouts (
    project text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    revision bigint NOT NULL,
    staging integer,
    target json NOT NULL
);


--
-- Name: runs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.runs (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL COLLATE pg_catalog."C",
    member text NOT NULL COLLATE pg_catalog."C",
    playbook text NOT NULL COLLATE pg_catalog."C",
    pinned json NOT NULL,
    number bigint NOT NULL,
    title text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL COLLATE pg_catalog."C",
    labels json NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    queued text NOT NULL COLLATE pg_catalog."C",
    token text COLLATE pg_catalog."C",
    device text COLLATE pg_catalog."C",
    started text COLLATE pg_catalog."C",
    heard text COLLATE pg_catalog."C",
    cancelled_by text COLLATE pg_catalog."C",
    ended text COLLATE pg_catalog."C",
    result json
);


--
-- Name: signing_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.signing_keys (
    workspace text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    public text NOT NULL COLLATE pg_catalog."C",
    private text COLLATE pg_catalog."C",
    rotation json,
    created text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: tokens; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tokens (
    id text NOT NULL COLLATE pg_catalog."C",
    member text NOT NULL COLLATE pg_catalog."C",
    hash text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    scopes json NOT NULL,
    created text NOT NULL COLLATE pg_catalog."C",
    expires text NOT NULL COLLATE pg_catalog."C",
    revoked text COLLATE pg_catalog."C",
    last_used text COLLATE pg_catalog."C",
    parent text COLLATE pg_catalog."C"
);


--
-- Name: vectors; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.vectors (
    project text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    model text NOT NULL COLLATE pg_catalog."C",
    data bytea NOT NULL
);


--
-- Name: workspaces; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.workspaces (
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    created text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL
);


--
-- Name: audit_log number; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit_log ALTER COLUMN number SET DEFAULT nextval('public.audit_log_number_seq'::regclass);


--
-- Data for Name: alembic_version; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.alembic_version (version_num) FROM stdin;
0001
\.


--
-- Data for Name: assessments; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.assessments (project, number, digest, store) FROM stdin;
9cb59ca8b08e	0	4b06adda4b12723ab3693eb366fde87ce5f3da6d3ba8a6246f9335d9c68eba9f	\\x7801eddd5f6c23c77d07f05d2ea5137592e6ee6c99b82ac2ed5151eee88ad4fee7ee196c737184e4e0f339b6afb02d555567776725de514b95bb3cfb70b8b6b281a27d0a10a040d097204f01122480f3162079091204481ffad236e99301c328502328fa54b72f4567764999a4a8bb38050acbf7254c71b99cfd71e633439e6766b9f3eacb375b2953a34e779fa6aa299d936459faa2aa4a92a4f07b99df07b7f37ca33878c21fe5a1ed933615a91ec8f3e4bfa467663e90c8d7c93f2cfc37f993856f2d3c37ffeff3b7e67f32f7adf94b67fffe6cedecdfcdfe66f63bb37bb3e5d2af4bdf28dde2897183000420000108400002ff0781bd67ce9497aec8874bad38646f657f761a9d83834e37edc5adb4c592f2f3af6c5cbfbda1deb8f5e58dd7d57e0af5a55bea482af56a9b254927aeaaaf7d75e3950d357fa6de7855bdf5d26df5d61fddbcf9a5c5e9f2d2a21c0cbd91b3d74a936726c477447cf1e220ec9a7a40d3bdea979fe63196643a14c37eb3db4a53162f4e08638b30fdd7d5ab22c29a4ad36af3291ea52cbf3614c54a7bdd38797a420c4bc4c85e55af326e14565fbac00fbf22df1d3adc1cb1786a4218738218e5f9de3fe0f9399fc9bc3114d01085bf30218ef1b1cce0f0e7cf65283b4387ebfd429f9f10411f411904f94392996c0d05d1b2529f9b10421b321904b83b7fa6bcbc2c1f5653eab759dad965e91eeb0e1e17fa516e5fffd2cd0d75b057bdda0ad7fa4d654dbdc7ba49ab13afa95f7be5c68bd75f79437d61e38d8929aad5f585e9f2f3cbb294e536f9b336ffdff41dda4b3bd9f39d41f81d7db0450e5f9e3b53be72457e9b66d91ba9ae9127f323191d7949bdda2feb842ca734b9cbdbd62e8bd33575bf13b2f69acadaaddd16b7106d6e4dedf4d2a0b3cf9f7419e59f933535d8a3712cd2057b2cb87bc0f3ce53b17b3c42b2a626adddbdb415eff26059a35b53dfa4ad7b8c6b45b49db01dde3caa7f3ecb3fba4bf2e1abb9386db7f9a735cd1fce8e14a3bff3e30fd311b568c4224b016b1d88f74d3b7759cc1f47aa20ff2c0f559038aa5aad9d9d2e5f5f3ab112f28cf03ac837e6f667f20652cbb21bf110bc7cc9e0b13492e1c15e51fdc379c929f34c9f5c1921afe4ea7ae9514d64f0063bfa606bf68533d3e5c545f941963df1f113f799916c893d135a41fec5b24713fef512b2b8c5bf23fce9bc6e96b268fd4f63ffe1cc48cca3afa7a3f2bcd9e9de4dbb8c37953c70bb15335e25a21165cd43b48e3860d5d7a7ce94cb65f990e4f52fbec0b24fecf448fcfe57d784e8bcad7453d1a4fa2d8c375ab64bf99e6aa0e45575318bdc3f34193c1647e20ff61eb98cd6d7f13739106f17a7d5f5e2a32a681076471f6c4dfd819c5550fe09de672915f7c24866c41ef5ea5d767f3413f768bbc7aa570ad3e5e7164f6aafe2d01d5dfc157dfb19f14fea3cbfcfcdfd5c221f929f931f915df21a59239f9bffe3f917e617e7fe95bf801b0420000108400002108000042000814f93c025a29cbf4ed38aa1194e4d376a867d5b77af19da35dda95b0d77b3525b50965f6ec53b7c9a33605b5b15cbd498d768984183da9535b51232cf67b6cf7cdd0f2adbdbd6bc52665907f4c168d26bea84f7b0ebaeddd8ac3c2425e5f2f9a3a18b646bfb9de64c71f9af3abd38edd280855b0f2a83218f0a0f643a9e693166da94056ea06b221fbc0c13df42afbbaeb92952e4e3142255d470a91b452cf4982b5e493a3d5eb8ec95d65b6287e8598ba7493758a707adfac1fd2c00ef69f3bd364fc0c76af65bd93b06b66d514fd76dc370edc863bae5580ddbb0a965eb7e187a96edd34863fd3c66237a3c46dc6bb71faea9a3c5627e10f806cf5c60799a115ae23d4f2a9651771bf678b17cd7092337d07c5e989162f1b1a470bc5c5d9676ef8f96cc1c2d99e553cb373cdb65412330235fa7ae1db8464043cff73d9dda06335c1ae4d91c29d9f6c219e5d2f95e9c8d5df1eadbae4e2b175f6cc507bd34d9aa701b23309d480becece020621af33ddf659156d95e98e287eef1f19facc61f3cfc5ab1583e5c1235928c36293e9832d4f4aea95ba2ba2adbbc0cc3f5ab3aaee998a6e56bd413b5b7b5fd705651cae78336a3f1d6f64a41596e1e74123e96dd89b7ac063f9ad76183f9b6e747aee1bab65dd97e5a562eaee4f3fc15635d5fd7ea7a5dabccf2cff11c49259292f7c837c87f925f9007e4c7e49fc8bf91bf263f20dffe347dcc91170840000210800004200001084000021080c069129856cecb342573cab23c18935a282965391b719a5f502ecb1f8f229544aac108d2ccbc72893fe90f489c99552ef2006238625abc7034dc30258265630d45b1950d122822ce6088a050522e96f2a10031ff5f24ba447e461e922ff20ddc20000108400002108000042000010840000210e027cc17a796f9b9f3bd78afc37f47123ea74c5d6c3667121674e2f0f8f927665df71a9b93f61b86bdb95198aa359ba55692f4584daf599ae651c6cf4838761a8b59b7746d6218cbb237afc953659e87a8d54dd2e3c71a75db72271c6bd41dcfd914f3ff45f24b897c44de27bfe21bb841000210800004200001084000021080000420f02916c84f14c847258ae2d4807c4c42795aa9c9e3230c8519a55ccac60bc4fcbfb2f03f12f92179913fe0060108400002108000042000010840000210f80c0abca84c5f5c3f9abe771d4bd3f975072c7e1d848616b0f5e393e98f9ecf0f0ad3b5aff070e3dded6381754b8b1c8d4581e17993dee451b3fd37f92502459eb3eefbb1c8c7a33d7afe5ff4ff0b644e227fcbffe00601084000021080000420000108400002107802040ea70b33b5af5c5a6ed69a9fa8079f3016d7eff0052f4ccb0ccdc0898e77c2f909fcfc44fdc88b02cf6e38bcdfcf9cb0a14f4cc74ff46fc933e5f59566b3264deee48b2b3adee9f809bff0a11ef0cb33b24033a9e31b0d2f324dcaafdf68358e87e6e7fbdbde66c41a6ea499beebfa96b874a4e8ffcbe41f25fe1f6e108000042000010840000210800004200001089c228167f91902ab2bcbf909fec3cb080c8d1b18b64d7ddbb744ff7feaecac446617d6e7cf9efd806fe2060108400002108000042000812740e0f0b5a952adc9afed25bd7dc3f56ccf659aa93b0e5f1fcc7326cda679bab33958cf8d2f8176b4fada9d5ecc1755e34b70a5f70fb2e5d852be627df69c767759b6dc5a7aed5adae16bc68bbd438bb07d82a5caf65992d0dd2cfcad4e3d8bd3ee640bbb55c64f09ae3c7cfbf3c57ec9de09c697679b5432b128dba4920d16601b14acdb8ba2d1826d340c43ec195e7aee8425dac452f262753abe1c5bc3e44ba9fdee16014d3288c8b12333a05123d4b26c0d195ddfa5adf8b14c97958c69557a67637c71bee34cf9927c03a6e15ed6706388f2a5f80662bb3ddacdd6b0e3cbd2f7dbc2f091e3741357ed1bc00d7a7063709f6025bf019ce9532da0016ff156b65c5f7072533a7cbdc08d2e4babd2dbeb91ebbba6dbd0f406e54b1146ecb891516f38d6e65e2baddde985bb2c1c2eebe8aa817c565cb3196d3434c61745e46bdc8d35a2fe6cb7d83da9fcd9f5f2796bca1e791affbe685afb6cdf67dd2b095f63ef5e2b5f4df051454be441d1189f998fa8c917dc0b42ea86a636b1687cd1c7ffc7a2a5dd1ee325eb32ca4f3410a5bbae8a2f163561dd7bac9bb5eddfa5d4a2bb3f45be2991df909f926f92ef935f3d015ff528220420000108400002108000042000010840e0532220aeda373e0a3925768e0fe015c5cef1e1aaeca27fe3e33385a7945a697c64239bff273589fc33f91ef94b729b6fe206010840000210800004200001084000021078b20556a7a697572fc972971d746afbf440d7351a52fe2b7ac73643d66ef1897816169e7db638bdca9315864f77705cd3e1e713f81af5d851d2a27ca1aa6469657eb6816398be6edafc65c3f2c2b011f89aeb1ca52dfc5eb59027e5919c905f4e809fc0af1ba645edd03443dbd18e922a8b576591b4246bbee9848116358cd00d5c230cbc480face8e3cc3e93cfff3725f22fe45df2378492e6935dc5283d0420000108400002108000042000010840e098c0ca94180e78e468c0d495293116f0f8a1803cdd638701943cdd63c7000a5f10ef5b7aec008098ff2f2cbc27913fe57f708300042000010840000210800004200001089c4e81bf285c585e5d95ca52a9b9b2be28f193db67667af15ea77377f46a04c3d3f34127646f4dfcc5bfe96e86adb01677d25ab717df4813554452dfa489da89a2bab83e866547218b225fe313f23ab3e9e1b27ca1cc73b072b9d4bcfcfb8b8bb55a69265fbaefa42181a04d7b21ab895c881ff8d7f6f9467b52761ccddeecd2b816d0deee5e9aee3135bbbc84cad70c60615ec456ca027e4105ea05611045a6c5570018bbd082e8ff4be74e67e522d710800004200001084000021080000420000108fc7602d9e5fed1ffffedb0900a0210800004200001084000021080000420704a0544ff5fe117fd271f91f771edff535a89c836042000010840000210800004200001083ca902b3ca45396141270eb3a5005a49d26335bd66699a4719b50b334ab9c47f2790a4a2ff5f20ef67fdff27150be58600042000010840000210800004200001089c7e01b13ee0a3fbff32f988f7ff4f7f495102084000021080000420000108400002108000044604c6e6ff3f14f3ff1f8ea4c013084000021080000420000108400002108000044ea1c09cb22c0f963e183dff5f21df95c807e4bbe417a7b058c8320420000108400002108000042000010840e03325f039a5291f5f06d0ac1b86bda99cf4a265d99b8525a5593a7ea451773c6733fffdffbb127997fcfa33c585c24000021080000420000108400002108000044eb3c0178a979afcd27e2caedf493af1f16ebd59cffafc578a2bcd52d20dd6ef74fca47e70ff7842deffb7bdacff2f930ff8fcff694641de21000108400002108000042000010840000210582aaeae94a2864bdd2862a1c7dca171817cfeff3d89fc07790f52108000042000010840000210800004200001089c4a8173caaa3cdcf32f1065756428e07f018e46ff59
\.


--
-- Data for Name: attempts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.attempts (project, id, clone, started, parent, workflow, data) FROM stdin;
9cb59ca8b08e	unhooked	864010bc415270ce	\N	\N	\N	\N
9cb59ca8b08e	first	864010bc415270ce	2026-12-25T18:20:12.548Z	\N	\N	{"agent": "claude-code", "model": "test-model"}
9cb59ca8b08e	issue-1-4009aea5	864010bc415270ce	2026-12-25T18:20:13.410Z	\N	mend	{"agent": "claude-code", "workflow": "mend", "worktree": "864010bc415270ce/140f60efc299"}
9cb59ca8b08e	second	864010bc415270ce	2026-12-25T18:20:13.197Z	\N	\N	{"agent": "claude-code", "model": "test-model"}
\.


--
-- Data for Name: audit_log; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.audit_log (number, workspace, project, at, actor, token, action, subject, details) FROM stdin;
1	f23c0751833f	\N	2026-12-25T18:20:14.664Z	the operator	\N	workspace.create	team	{"owner": "owner"}
2	f23c0751833f	9cb59ca8b08e	2026-12-25T18:20:14.728Z	owner	f714a5e9f324	project.create	shop	{}
3	f23c0751833f	9cb59ca8b08e	2026-12-25T18:20:14.737Z	owner	f714a5e9f324	project.attach	shop	{"repository": "https://git.example.org/team/shop.git", "branch": "main"}
4	f23c0751833f	\N	2026-12-25T18:20:14.750Z	owner	ff595a718e11	member.invite	reviewer	{"role": "viewer", "projects": null}
5	f23c0751833f	\N	2026-12-25T18:20:14.761Z	owner	ff595a718e11	member.change	reviewer	{"role": "member", "projects": ["shop"], "was": "viewer"}
6	f23c0751833f	\N	2026-12-25T18:20:14.769Z	owner	ff595a718e11	member.link	reviewer	{}
7	f23c0751833f	\N	2026-12-25T18:20:14.813Z	owner	ff595a718e11	token.create	a script	{"token_id": "ea1cb7476092", "scopes": ["memory:read"], "expires": "2027-03-25T18:20:13.739Z"}
8	f23c0751833f	\N	2026-12-25T18:20:14.820Z	owner	ea1cb7476092	device.login	a runner	{"device": "056b66bc4d29"}
9	f23c0751833f	\N	2026-12-25T18:20:14.828Z	owner	ff595a718e11	token.revoke	a script	{"token_id": "ea1cb7476092", "kind": "personal", "of": "owner"}
10	f23c0751833f	\N	2026-12-25T18:20:14.866Z	member	ec4abb03ee93	device.login	laptop	{"device": "b58ebf5441e6"}
11	f23c0751833f	9cb59ca8b08e	2026-12-25T18:20:15.316Z	member	b58ebf5441e6	push	shop	{"changed": 21, "paths": [".hardwon/cases/3ba0cac98e44/5e372e9a3673.json", ".hardwon/cases/3ba0cac98e44/630ee4aba31e.json", ".hardwon/cases/3ba0cac98e44/7313e2819e1c.json", ".hardwon/cases/3ba0cac98e44/b0cf495f5dd2.json", ".hardwon/cases/f65f3caf7d0f/0ef362c49f47.json", ".hardwon/cases/f65f3caf7d0f/6589ff27fd46.json", ".hardwon/cases/f65f3caf7d0f/701554c57792.json", ".hardwon/cases/f65f3caf7d0f/70317ff7762a.json", ".hardwon/cases/f65f3caf7d0f/a65a3220e65e.json", ".hardwon/cases/f65f3caf7d0f/b6b57ea1bb1d.json", ".hardwon/cases/f65f3caf7d0f/d9552c534279.json", ".hardwon/lessons/0b36dc0f72d8.md", ".hardwon/lessons/464167cbe692.md", ".hardwon/lessons/6b67e6ef19f2.md", ".hardwon/lessons/8366d4455ab1.md", ".hardwon/lessons/f78a8ffed9e8.md", ".hardwon/lessons/fb86df8c0bce.md", ".hardwon/skills/a33623b135ed/SKILL.md", "AGENTS.md", "docs/deploy.md"]}
12	f23c0751833f	9cb59ca8b08e	2026-12-25T18:20:15.318Z	member	b58ebf5441e6	push.commit	shop	{"commit": "e272b6afc71742fa571d0e8738ed25922486a2de", "dirty": false}
13	f23c0751833f	\N	2026-12-25T18:20:15.456Z	member	7632d4f70e7d	session.start	member	{"session": "8c56be13f991"}
14	f23c0751833f	9cb59ca8b08e	2026-12-25T18:20:15.739Z	member	8c56be13f991	lessons.new	shop	{"changed": 1, "paths": ["org/lessons/56ef0604d95f.md"]}
15	f23c0751833f	9cb59ca8b08e	2026-12-25T18:20:15.773Z	owner	ff595a718e11	api.lessons	shop	{"changed": 1, "paths": [".hardwon/lessons/430e9773c7a5.md"]}
16	f23c0751833f	\N	2026-12-25T18:20:15.834Z	owner	ff595a718e11	review.admit	56ef0604d95f	{"version": "e1f112f10660", "reason": null}
17	f23c0751833f	9cb59ca8b08e	2026-12-25T18:20:15.874Z	owner	ff595a718e11	review.admit	430e9773c7a5	{"version": "de9be5beb1bc", "reason": null}
18	f23c0751833f	\N	2026-12-25T18:20:15.883Z	owner	ff595a718e11	key.rotate	8cf44916806aca90fe94bb9143e29343	{"old": "df41b06f39db1d46961e84668f36d7d6"}
19	f23c0751833f	9cb59ca8b08e	2026-12-25T18:20:15.903Z	the server	\N	package.cut	version 1	{"state": "released", "share": 100, "size": 2, "added": 2, "removed": 0}
20	f23c0751833f	9cb59ca8b08e	2026-12-25T18:20:15.905Z	owner	ff595a718e11	rollout.configure	shop	{"staging": 10, "target": {"agents": {"claude-code": null}, "workflows": [], "repositories": [], "channels": []}}
21	f23c0751833f	9cb59ca8b08e	2026-12-25T18:20:15.908Z	the server	\N	package.cut	version 2	{"state": "staged", "share": 10, "size": 2, "added": 0, "removed": 0}
22	f23c0751833f	9cb59ca8b08e	2026-12-25T18:20:15.926Z	owner	ff595a718e11	rollout.promote	version 2	{"share": 100, "reason": null}
\.


--
-- Data for Name: device_manifests; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.device_manifests (project, token, clone, reported, manifest) FROM stdin;
9cb59ca8b08e	b58ebf5441e6	72dc3c32b979da2763476e721374638c	2026-12-25T18:20:16.002Z	{"clone": "72dc3c32b979da2763476e721374638c", "hardwon": "0.1.0", "repository": "git.example.org/team/shop", "staged": null, "installed": 2, "loaded": null, "expires": "2027-01-24T18:20:15.972Z", "key": "8cf44916806aca90fe94bb9143e29343", "agents": [{"name": "claude-code", "version": null, "channels": ["hook"], "cannot": {}}], "refusal": null}
\.


--
-- Data for Name: issue_lists; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.issue_lists (project, at, issues) FROM stdin;
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.jobs (project, name, due, finished, failure, result) FROM stdin;
9cb59ca8b08e	assess	2026-12-25T19:20:16.484Z	2026-12-25T18:20:16.484Z	\N	{"assessed_at": "2026-12-25T18:20:16.478Z", "proposed": [], "warnings": []}
\.


--
-- Data for Name: kept_texts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.kept_texts (project, digest, body) FROM stdin;
9cb59ca8b08e	a68eb90252ec	<hardwon-lessons>\nLessons kept for this repository, for src/total.py. When one shapes your work, cite its [id].\n\n[0b36dc0f72d8] Keep totals in cents: 1 € is 100.\nWhy: Floats drift.\nRejected: Decimal\n(end a68eb90252ec)\n</hardwon-lessons>
9cb59ca8b08e	19c65c9455e6	[{"lesson": "f78a8ffed9e8", "version": "6836334b0a9e", "mode": "block", "type": "ast", "language": "python", "globs": []}]
9cb59ca8b08e	7c4ad27990b2	<hardwon-lessons>\nhardwon refused this change, so nothing was written or run: it repeats a known mistake.\n\n[f78a8ffed9e8] (a guard refuses repeats) Pass `timeout` to `requests.get`.\nWhen: code like `return requests.get(url)`.\nWhat went wrong: Fix the hang when the host is down. It had no timeout.\nFix: `return requests.get(url, timeout=5)` (commit c632a64846).\nFound at: src/jobs.py:5\nThis passes:\nreturn requests.get(url, timeout=5)\n\nFor a real exception, add the comment `hardwon: allow f78a8ffed9e8 <reason>`; a person must grant it.\n(end 7c4ad27990b2)\n</hardwon-lessons>
\.


--
-- Data for Name: members; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.members (id, workspace, name, role, projects, created, removed) FROM stdin;
7de14f31f4ff	f23c0751833f	owner	owner	\N	2026-12-25T18:20:14.662Z	\N
65e7c2208434	f23c0751833f	reviewer	member	["9cb59ca8b08e"]	2026-12-25T18:20:14.749Z	\N
d767abacb6e5	f23c0751833f	member	member	\N	2026-12-25T18:20:14.830Z	\N
\.


--
-- Data for Name: package_items; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.package_items (project, digest, since, until, lesson, version, body) FROM stdin;
9cb59ca8b08e	28a5887c628f0866c2673217b3c24d408d1dba2391c7e1eb088da56bfa323ae6	1	\N	56ef0604d95f	e1f112f10660	{"admitted":{"at":"2026-12-25T18:20:15.820Z","by":"owner"},"fingerprints":{},"lesson":{"author":"member","created":"2026-12-25T18:20:15.722Z","id":"56ef0604d95f","kind":"fact","text":"Give every request a timeout."},"needs_revision":null,"off":false,"origin":"unknown","scope":"org"}
9cb59ca8b08e	51187140b187b5af10161e4da8b0808043912644c19919b78c36e7594bf0bf63	1	\N	430e9773c7a5	de9be5beb1bc	{"admitted":{"at":"2026-12-25T18:20:15.857Z","by":"owner"},"fingerprints":{},"lesson":{"author":"owner","created":"2026-12-25T18:20:15.757Z","guard":{"ast":"requests.get($URL)","bad":"requests.get(url)","good":"requests.get(url, timeout=5)","language":"python","mode":"warn"},"id":"430e9773c7a5","kind":"constraint","paths":["src/**"],"text":"Bound every call."},"needs_revision":null,"off":false,"origin":"unknown","scope":"repo"}
\.


--
-- Data for Name: package_versions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.package_versions (project, number, created, target, size, added, removed, state, share, reason) FROM stdin;
9cb59ca8b08e	1	2026-12-25T18:20:15.902Z	{"agents": {}, "workflows": [], "repositories": [], "channels": []}	2	2	0	released	100	\N
9cb59ca8b08e	2	2026-12-25T18:20:15.907Z	{"agents": {"claude-code": null}, "workflows": [], "repositories": [], "channels": []}	2	0	0	released	100	\N
\.


--
-- Data for Name: projects; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.projects (id, workspace, name, created, repository, branch, commit) FROM stdin;
9cb59ca8b08e	f23c0751833f	shop	2026-12-25T18:20:14.726Z	https://git.example.org/team/shop.git	main	e272b6afc71742fa571d0e8738ed25922486a2de
\.


--
-- Data for Name: receipt_marks; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.receipt_marks (project, clone, mark) FROM stdin;
9cb59ca8b08e	864010bc415270ce	54:91668e7391df4653
\.


--
-- Data for Name: receipt_positions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.receipt_positions (project, last) FROM stdin;
9cb59ca8b08e	47
\.


--
-- Data for Name: receipts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.receipts (project, "position", id, at, kind, attempt, lesson, version, data, device, clone, tokens, fired) FROM stdin;
9cb59ca8b08e	1	f53f129e4eaf19c9~864010bc415270ce	2026-12-25T18:20:11.809Z	installed	\N	AGENTS.md#money	6bba072cc90f	{"agent":"claude-code","channel":"native"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	2	36934ee35aec8c10	2026-12-25T18:20:11.883Z	sighting	\N	f78a8ffed9e8	\N	{"source":"fix","type":"guard","target":"f78a8ffed9e8","path":"src/api.py","line":5,"hash":"255ab5b4","commit":"c554a91152285f9e14647525a451bdd945baf0e0","case":"3ba0cac98e44"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	3	2cb640cc73ee6d72~864010bc415270ce	2026-12-25T18:20:11.926Z	installed	\N	f78a8ffed9e8	6836334b0a9e	{"agent":"claude-code","channel":"hook"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	4	32556c04b9cb2974~864010bc415270ce	2026-12-25T18:20:12.083Z	installed	\N	0b36dc0f72d8	c82dc9f1c4f3	{"agent":"claude-code","channel":"hook"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	5	cb02db67afc6a90d~864010bc415270ce	2026-12-25T18:20:12.083Z	installed	\N	388da90390ea	50d5e9f53a8c	{"agent":"claude-code","channel":"hook"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	6	b5434bce2fcf59af~864010bc415270ce	2026-12-25T18:20:12.083Z	installed	\N	8366d4455ab1	234a5d33d560	{"agent":"claude-code","channel":"hook"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	7	bac5629fde79c5c2~864010bc415270ce	2026-12-25T18:20:12.548Z	attempt	first	\N	\N	{"agent":"claude-code","model":"test-model"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	8	32629102d8aca963	2026-12-25T18:20:12.548Z	baseline	first	\N	\N	{}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	9	7dfecd2eceb00ae6	2026-12-25T18:20:12.549Z	manifest	first	\N	\N	{"digest":"61e4df6ecd65","occasion":"start","tokens":109}	b58ebf5441e6	864010bc415270ce	109	\N
9cb59ca8b08e	10	7c815071f674b12c.0	2026-12-25T18:20:12.549Z	delivered	first	8366d4455ab1	234a5d33d560	{"model":"test-model","channel":"hook","manifest":"61e4df6ecd65","occasion":"start","tokens":7}	b58ebf5441e6	864010bc415270ce	7	\N
9cb59ca8b08e	11	7c815071f674b12c.1	2026-12-25T18:20:12.549Z	delivered	first	f78a8ffed9e8	6836334b0a9e	{"model":"test-model","channel":"hook","manifest":"61e4df6ecd65","occasion":"start","tokens":64}	b58ebf5441e6	864010bc415270ce	64	\N
9cb59ca8b08e	12	c51bbe01a5b4fbe4	2026-12-25T18:20:12.576Z	manifest	first	\N	\N	{"digest":"a68eb90252ec","occasion":"path","tokens":60}	b58ebf5441e6	864010bc415270ce	60	\N
9cb59ca8b08e	13	0912545c5ba45489.0	2026-12-25T18:20:12.576Z	delivered	first	0b36dc0f72d8	c82dc9f1c4f3	{"model":"test-model","channel":"hook","manifest":"a68eb90252ec","occasion":"path","tokens":22}	b58ebf5441e6	864010bc415270ce	22	\N
9cb59ca8b08e	14	ece34a9cdcff3465	2026-12-25T18:20:12.605Z	guard-ran	first	\N	\N	{"model":"test-model","checkpoint":"edit","path":"src/jobs.py","guards":"19c65c9455e6","denied":true,"fired":[{"lesson":"f78a8ffed9e8","version":"6836334b0a9e","mode":"block","hash":"255ab5b4","line":5}]}	b58ebf5441e6	864010bc415270ce	\N	\nf78a8ffed9e8\n
9cb59ca8b08e	15	2ce1007715b4b666	2026-12-25T18:20:12.606Z	manifest	first	\N	\N	{"digest":"7c4ad27990b2","occasion":"guard","tokens":144}	b58ebf5441e6	864010bc415270ce	144	\N
9cb59ca8b08e	16	373cda87cd21138b.0	2026-12-25T18:20:12.606Z	delivered	first	f78a8ffed9e8	6836334b0a9e	{"model":"test-model","channel":"hook","manifest":"7c4ad27990b2","occasion":"guard","tokens":82}	b58ebf5441e6	864010bc415270ce	82	\N
9cb59ca8b08e	17	15a203594b9179b3	2026-12-25T18:20:12.634Z	guard-ran	first	\N	\N	{"model":"test-model","checkpoint":"edit","path":"src/jobs.py","guards":"19c65c9455e6"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	18	fe78f03b88b4ed9e	2026-12-25T18:20:12.635Z	write	first	\N	\N	{"path":"src/jobs.py","lines":"1cdd9ec03a6b279f33af9e47"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	19	4fc01087a2cad9ee	2026-12-25T18:20:12.659Z	landed	first	\N	\N	{"paths":["src/jobs.py"]}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	20	fa4fa3203a36e511	2026-12-25T18:20:12.682Z	stop	first	\N	\N	{}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	21	c5f2ee5c01ca200d	2026-12-25T18:20:12.696Z	guard-ran	first	\N	\N	{"model":"test-model","checkpoint":"stop","path":"src/jobs.py","guards":"19c65c9455e6"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	22	71f24fc9dcd1bf2e	2026-12-25T18:20:12.696Z	scan	first	\N	\N	{}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	23	45fdeffb05601e5a	2026-12-25T18:20:12.738Z	outcome	unhooked	f78a8ffed9e8	6836334b0a9e	{"agent":"codex","outcome":"did-not-run","reason":"Its hook was off.","by":"member's device"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	24	120fa3334cda8d30	2026-12-25T18:20:12.757Z	hit-judged	\N	f78a8ffed9e8	\N	{"sighting":"95705ea770e34e9e","path":"src/jobs.py","hash":"255ab5b4","false":true,"reason":"A test server.","by":"member's device"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	25	f8b8387017a78afe	2026-12-25T18:20:12.764Z	hit-judged	\N	f78a8ffed9e8	\N	{"sighting":"95705ea770e34e9e","path":"src/jobs.py","hash":"255ab5b4","false":false,"by":"member's device"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	26	ebccb2f78c4902d4	2026-12-25T18:20:12.875Z	sighting	\N	\N	\N	{"source":"hand","type":"ruff","target":"E722","path":"src/retry.py","line":3,"hash":"a857342c","commit":"c4ba4b2958ec7c3fb1a85c82cad9bb91a52e28ac","case":"f65f3caf7d0f","message":"Again."}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	27	89598e0316652e96	2026-12-25T18:20:12.916Z	sighting	\N	\N	\N	{"source":"junit","type":"test","target":"t::total","commit":"c4ba4b2958ec7c3fb1a85c82cad9bb91a52e28ac","message":"No."}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	28	3dfdd9cb4612da67~864010bc415270ce	2026-12-25T18:20:13.018Z	installed	\N	a33623b135ed	e249dd7cb086	{"agent":"claude-code","channel":"hook"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	29	78d19c57795d324a~864010bc415270ce	2026-12-25T18:20:13.197Z	attempt	second	\N	\N	{"agent":"claude-code","model":"test-model"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	30	d13b07f4afd2af8f	2026-12-25T18:20:13.197Z	baseline	second	\N	\N	{}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	31	7df80094dd6d7a94	2026-12-25T18:20:13.198Z	manifest	second	\N	\N	{"digest":"7836bb48d0eb","occasion":"start","tokens":143}	b58ebf5441e6	864010bc415270ce	143	\N
9cb59ca8b08e	32	987788615d5ff932.0	2026-12-25T18:20:13.198Z	delivered	second	8366d4455ab1	234a5d33d560	{"model":"test-model","channel":"hook","manifest":"7836bb48d0eb","occasion":"start","tokens":7}	b58ebf5441e6	864010bc415270ce	7	\N
9cb59ca8b08e	33	987788615d5ff932.1	2026-12-25T18:20:13.198Z	delivered	second	f78a8ffed9e8	6836334b0a9e	{"model":"test-model","channel":"hook","manifest":"7836bb48d0eb","occasion":"start","tokens":64}	b58ebf5441e6	864010bc415270ce	64	\N
9cb59ca8b08e	34	987788615d5ff932.2	2026-12-25T18:20:13.198Z	delivered	second	a33623b135ed	e249dd7cb086	{"model":"test-model","channel":"hook","manifest":"7836bb48d0eb","occasion":"start","tokens":13}	b58ebf5441e6	864010bc415270ce	13	\N
9cb59ca8b08e	35	987788615d5ff932.4	2026-12-25T18:20:13.198Z	delivered	second	repo-map	110adad9e653	{"model":"test-model","channel":"hook","manifest":"7836bb48d0eb","occasion":"start","tokens":21}	b58ebf5441e6	864010bc415270ce	21	\N
9cb59ca8b08e	36	c5fb8ea92c35aaf4	2026-12-25T18:20:13.221Z	stop	second	\N	\N	{}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	37	1df3a812d570ce7c	2026-12-25T18:20:13.225Z	scan	second	\N	\N	{}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	38	d244659531ba7bf2~864010bc415270ce	2026-12-25T18:20:13.410Z	attempt	issue-1-4009aea5	\N	\N	{"agent":"claude-code","workflow":"mend","worktree":"864010bc415270ce/140f60efc299"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	39	83dfa9be798a6149	2026-12-25T18:20:13.410Z	baseline	issue-1-4009aea5	\N	\N	{}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	40	536029dfd658651b	2026-12-25T18:20:13.412Z	manifest	issue-1-4009aea5	\N	\N	{"digest":"7836bb48d0eb","occasion":"start","tokens":143}	b58ebf5441e6	864010bc415270ce	143	\N
9cb59ca8b08e	41	f3ecf26cdcc34468.0	2026-12-25T18:20:13.412Z	delivered	issue-1-4009aea5	8366d4455ab1	234a5d33d560	{"channel":"hook","manifest":"7836bb48d0eb","occasion":"start","tokens":7}	b58ebf5441e6	864010bc415270ce	7	\N
9cb59ca8b08e	42	f3ecf26cdcc34468.1	2026-12-25T18:20:13.412Z	delivered	issue-1-4009aea5	f78a8ffed9e8	6836334b0a9e	{"channel":"hook","manifest":"7836bb48d0eb","occasion":"start","tokens":64}	b58ebf5441e6	864010bc415270ce	64	\N
9cb59ca8b08e	43	f3ecf26cdcc34468.2	2026-12-25T18:20:13.412Z	delivered	issue-1-4009aea5	a33623b135ed	e249dd7cb086	{"channel":"hook","manifest":"7836bb48d0eb","occasion":"start","tokens":13}	b58ebf5441e6	864010bc415270ce	13	\N
9cb59ca8b08e	44	f3ecf26cdcc34468.4	2026-12-25T18:20:13.412Z	delivered	issue-1-4009aea5	repo-map	110adad9e653	{"channel":"hook","manifest":"7836bb48d0eb","occasion":"start","tokens":21}	b58ebf5441e6	864010bc415270ce	21	\N
9cb59ca8b08e	45	fe08ce18949e9a65	2026-12-25T18:20:13.434Z	stop	issue-1-4009aea5	\N	\N	{}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	46	f9fc9576fc2e6d71	2026-12-25T18:20:13.445Z	found	issue-1-4009aea5	\N	\N	{"path":"seen.json","lines":"343d3c6f"}	b58ebf5441e6	864010bc415270ce	\N	\N
9cb59ca8b08e	47	9e17eb59bf828855	2026-12-25T18:20:13.445Z	scan	issue-1-4009aea5	\N	\N	{}	b58ebf5441e6	864010bc415270ce	\N	\N
\.


--
-- Data for Name: records; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.records (workspace, shelf, path, body, source, upstream, revision) FROM stdin;
f23c0751833f	9cb59ca8b08e	.hardwon/cases/3ba0cac98e44/5e372e9a3673.json	{\n  "format": 1,\n  "step": 1,\n  "kind": "opened",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-25T18:20:11.868Z",\n  "data": {\n    "title": "Fix the hang when the host is down",\n    "severity": "medium",\n    "signature": {\n      "type": "guard",\n      "target": "f78a8ffed9e8",\n      "version": 1\n    },\n    "commit": "c632a64846dd5a66bb572c8dba15af04ef71a99e",\n    "repository": "c554a91152285f9e"\n  }\n}\n	push	1fd265481a64260ff7ec3173f6cfe4f1	1
f23c0751833f	9cb59ca8b08e	.hardwon/cases/3ba0cac98e44/630ee4aba31e.json	{\n  "format": 1,\n  "step": 2,\n  "kind": "cause",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-25T18:20:11.869Z",\n  "data": {\n    "text": "Fix the hang when the host is down. It had no timeout.",\n    "confirmed": true\n  }\n}\n	push	6c000d28fdfaf8103accf2831629d3a7	1
f23c0751833f	9cb59ca8b08e	.hardwon/cases/3ba0cac98e44/7313e2819e1c.json	{\n  "format": 1,\n  "step": 3,\n  "kind": "remedy",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-25T18:20:11.870Z",\n  "data": {\n    "text": "Pass `timeout` to `requests.get`.",\n    "verified": true,\n    "evidence": "commit c632a64846dd5a66bb572c8dba15af04ef71a99e; the guard fires at src/api.py:5 before the fix, and is silent there after"\n  }\n}\n	push	2470b9ed0361a28d0c2f92e594abfb6f	1
f23c0751833f	9cb59ca8b08e	.hardwon/cases/3ba0cac98e44/b0cf495f5dd2.json	{\n  "format": 1,\n  "step": 4,\n  "kind": "drafted",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-25T18:20:11.882Z",\n  "data": {\n    "lesson": "f78a8ffed9e8"\n  }\n}\n	push	71133d16985f168ae521667d09b22ee1	1
f23c0751833f	9cb59ca8b08e	.hardwon/cases/f65f3caf7d0f/0ef362c49f47.json	{\n  "format": 1,\n  "step": 4,\n  "kind": "remedy",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-25T18:20:12.818Z",\n  "data": {\n    "text": "Name the exception.",\n    "verified": true,\n    "evidence": "The tests pass."\n  }\n}\n	push	bb3d3a520dc190548441fb857fefd5ae	1
f23c0751833f	9cb59ca8b08e	.hardwon/cases/f65f3caf7d0f/6589ff27fd46.json	{\n  "format": 1,\n  "step": 7,\n  "kind": "compared",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-25T18:20:12.907Z",\n  "data": {\n    "sighting": "ebccb2f78c4902d4",\n    "path": "src/retry.py",\n    "line": 3,\n    "hash": "a857342c",\n    "signature_version": 1,\n    "decision": "reopen",\n    "reason": "the same defect was committed in c4ba4b2958, after the resolution",\n    "flagged": []\n  }\n}\n	push	6273a1a87f8fbac027e4ac7222ea8be5	1
f23c0751833f	9cb59ca8b08e	.hardwon/cases/f65f3caf7d0f/701554c57792.json	{\n  "format": 1,\n  "step": 3,\n  "kind": "cause",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-25T18:20:12.811Z",\n  "data": {\n    "text": "A bare except.",\n    "confirmed": true\n  }\n}\n	push	3e4725fb7df7544a7d98090d696514da	1
f23c0751833f	9cb59ca8b08e	.hardwon/cases/f65f3caf7d0f/70317ff7762a.json	{\n  "format": 1,\n  "step": 6,\n  "kind": "resolved",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-25T18:20:12.848Z",\n  "data": {\n    "head": "e539888c11e5bb006058be0950f690bff21ee721",\n    "reason": null\n  }\n}\n	push	0137ebb7a0bea318942748739a6495b5	1
f23c0751833f	9cb59ca8b08e	.hardwon/cases/f65f3caf7d0f/a65a3220e65e.json	{\n  "format": 1,\n  "step": 1,\n  "kind": "opened",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-25T18:20:12.798Z",\n  "data": {\n    "title": "An error is swallowed",\n    "severity": "medium",\n    "due": "2999-01-01",\n    "signature": {\n      "type": "ruff",\n      "target": "E722",\n      "version": 1\n    },\n    "paths": [\n      "src/**"\n    ],\n    "repository": "c554a91152285f9e"\n  }\n}\n	push	4c0e8a0ca818b79aa6d68ae115476e40	1
f23c0751833f	9cb59ca8b08e	.hardwon/cases/f65f3caf7d0f/b6b57ea1bb1d.json	{\n  "format": 1,\n  "step": 5,\n  "kind": "drafted",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-25T18:20:12.841Z",\n  "data": {\n    "lesson": "fb86df8c0bce",\n    "trigger": "When catching errors."\n  }\n}\n	push	22ed1e800d2ee0d6629411e99db5dcd7	1
f23c0751833f	9cb59ca8b08e	.hardwon/cases/f65f3caf7d0f/d9552c534279.json	{\n  "format": 1,\n  "step": 2,\n  "kind": "changed",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-25T18:20:12.805Z",\n  "data": {\n    "severity": "high"\n  }\n}\n	push	108b90d6103bcf85e92816d14e9a3893	1
f23c0751833f	9cb59ca8b08e	.hardwon/lessons/0b36dc0f72d8.md	---\nid: "0b36dc0f72d8"\nkind: decision\nrationale: Floats drift.\nalternatives:\n- Decimal\nname: cents\npaths:\n- src/**\nwatch:\n- src/total.py\ntags:\n- money\nrefs:\n- src/total.py\nauthor: Test <test@example.org>\nsource: a review\nbranch: main\ncreated: '2026-12-25T18:20:11.948Z'\n---\nKeep every total in cents: 1 € is 100.\n	push	9e825d4d4ebd421f2201e7b5b917bdf6	1
f23c0751833f	9cb59ca8b08e	.hardwon/lessons/464167cbe692.md	---\nid: "464167cbe692"\nkind: fact\nauthor: Test <test@example.org>\nsource: expired lesson 388da90390ea\nbranch: main\ncreated: '2026-12-25T18:20:12.151Z'\nreproposed_from: 388da90390ea\n---\nMind the fee.\n	push	2974938275787f0b5e35e082561da063	1
f23c0751833f	9cb59ca8b08e	.hardwon/lessons/6b67e6ef19f2.md	---\nid: "6b67e6ef19f2"\nkind: constraint\nguard:\n  regex: 'except:'\n  bad: 'except:'\n  good: 'except E:'\n  mode: warn\nauthor: Test <test@example.org>\nbranch: main\ncreated: '2026-12-25T18:20:12.225Z'\n---\nName the exception.\n	push	0ade7a550f71537fbd989a1c4d3be6ac	1
f23c0751833f	9cb59ca8b08e	.hardwon/lessons/8366d4455ab1.md	---\nid: "8366d4455ab1"\nkind: fact\nauthor: Test <test@example.org>\nbranch: main\ncreated: '2026-12-25T18:20:12.022Z'\n---\nMind the tip.\n	push	3688602d7a5b2857dc5f166982aacb12	1
f23c0751833f	9cb59ca8b08e	.hardwon/lessons/f78a8ffed9e8.md	---\nid: "f78a8ffed9e8"\nkind: constraint\nguard:\n  ast: |-\n    rule:\n      pattern: requests.get($$$)\n      not:\n        has:\n          field: arguments\n          has:\n            regex: ^timeout\\s*=|^\\*\\*\n  language: python\n  bad: return requests.get(url)\n  good: return requests.get(url, timeout=5)\n  mode: block\nauthor: Test <test@example.org>\nbranch: main\ncase: 3ba0cac98e44\ncommit: c632a64846dd5a66bb572c8dba15af04ef71a99e\ncreated: '2026-12-25T18:20:11.862Z'\n---\nPass `timeout` to `requests.get`.\nWhen: code like `return requests.get(url)`.\nWhat went wrong: Fix the hang when the host is down. It had no timeout.\nFix: `return requests.get(url, timeout=5)` (commit c632a64846).\n	push	67cb82b1727062606938827ae9a9ac65	1
f23c0751833f	9cb59ca8b08e	.hardwon/lessons/fb86df8c0bce.md	---\nid: "fb86df8c0bce"\nkind: constraint\npaths:\n- src/**\nguard:\n  regex: 'except:'\n  bad: 'except:'\n  good: 'except OSError:'\n  mode: warn\nauthor: Test <test@example.org>\nsource: case f65f3caf7d0f; The tests pass.\nbranch: main\ncase: f65f3caf7d0f\ncreated: '2026-12-25T18:20:12.826Z'\n---\nAn error is swallowed\n\nWhen: When catching errors.\nWhat went wrong: A bare except.\nFix: Name the exception.\n	push	b7c4d73544a0827ee8623a910b33b76b	1
f23c0751833f	9cb59ca8b08e	.hardwon/skills/a33623b135ed/SKILL.md	---\nid: "a33623b135ed"\nkind: skill\nname: release\ndescription: For a release.\nauthor: Test <test@example.org>\nbranch: main\ncreated: '2026-12-25T18:20:12.972Z'\n---\nTag it, then publish.\n	push	97d24d127d82fc6b405b893d5daa62de	1
f23c0751833f	9cb59ca8b08e	AGENTS.md	# Money\n\nRound in `src/total.py`, and never in `src/gone.py`.\n	push	d6dcc1cb3136d0b906a274b683c4aa73	1
f23c0751833f	9cb59ca8b08e	docs/deploy.md	---\nowner: "ops"\nreviewed_by: "Test <test@example.org>"\nreviewed_at: "2026-12-25T18:20:14.031Z"\nreviewed_commit: "a3f150bdddcb5a75210afd6f85f687617e5c50dc"\nreviewed_revision: "127b6fa6b6baa827"\n---\n# Deploying\n\nA release is tagged, and then `src/total.py` is run.\n	push	00211bc7e41c5ea6d89153667a3f5247	1
f23c0751833f	9cb59ca8b08e	.hardwon/readings.json	{"commit": "e272b6afc71742fa571d0e8738ed25922486a2de", "readings": {"src/total.py": "bf2e34c77f747aa5"}}	push	d497fdb0377ace14117bbb200d362900	1
f23c0751833f	org	lessons/56ef0604d95f.md	---\nid: "56ef0604d95f"\nkind: fact\nauthor: member\ncreated: '2026-12-25T18:20:15.722Z'\n---\nGive every request a timeout.\n	server	\N	2
f23c0751833f	9cb59ca8b08e	.hardwon/lessons/430e9773c7a5.md	---\nid: "430e9773c7a5"\nkind: constraint\npaths:\n- src/**\nguard:\n  ast: requests.get($URL)\n  language: python\n  bad: requests.get(url)\n  good: requests.get(url, timeout=5)\n  mode: warn\nauthor: owner\ncreated: '2026-12-25T18:20:15.757Z'\n---\nBound every call.\n	server	\N	3
f23c0751833f	org	reviews/56ef0604d95f/576da737b89a.json	{\n  "format": 1,\n  "lesson": "56ef0604d95f",\n  "decision": "admit",\n  "by": "owner",\n  "at": "2026-12-25T18:20:15.820Z",\n  "reason": null,\n  "version": "e1f112f10660",\n  "keeps": null,\n  "supersedes": [],\n  "fingerprints": {},\n  "content": {\n    "id": "56ef0604d95f",\n    "kind": "fact",\n    "author": "member",\n    "created": "2026-12-25T18:20:15.722Z",\n    "text": "Give every request a timeout."\n  }\n}\n	server	\N	4
f23c0751833f	9cb59ca8b08e	.hardwon/reviews/430e9773c7a5/9efd29f0f0a0.json	{\n  "format": 1,\n  "lesson": "430e9773c7a5",\n  "decision": "admit",\n  "by": "owner",\n  "at": "2026-12-25T18:20:15.857Z",\n  "reason": null,\n  "version": "de9be5beb1bc",\n  "keeps": null,\n  "supersedes": [],\n  "fingerprints": {},\n  "content": {\n    "id": "430e9773c7a5",\n    "kind": "constraint",\n    "paths": [\n      "src/**"\n    ],\n    "guard": {\n      "ast": "requests.get($URL)",\n      "language": "python",\n      "bad": "requests.get(url)",\n      "good": "requests.get(url, timeout=5)",\n      "mode": "warn"\n    },\n    "author": "owner",\n    "created": "2026-12-25T18:20:15.757Z",\n    "text": "Bound every call."\n  }\n}\n	server	\N	5
\.


--
-- Data for Name: rollouts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rollouts (project, sequence, revision, staging, target) FROM stdin;
9cb59ca8b08e	1798222815969	5	10	{"agents": {"claude-code": null}, "workflows": [], "repositories": [], "channels": []}
\.


--
-- Data for Name: runs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.runs (id, project, member, playbook, pinned, number, title, body, labels, state, queued, token, device, started, heard, cancelled_by, ended, result) FROM stdin;
\.


--
-- Data for Name: signing_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.signing_keys (workspace, number, public, private, rotation, created) FROM stdin;
f23c0751833f	2	6GhwIHLkwlfvfaZwRKHZiRDPCS/F7jp4Isdm1nLof0s=	-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEILSIfVsCaKlRB1sdvquFBhqfkZ4BzZNEr5LbDqTchCkG\n-----END PRIVATE KEY-----\n	{"payloadType": "application/vnd.hardwon.rotation+json", "payload": "eyJhdCI6IjIwMjYtMTItMjVUMTg6MjA6MTUuODgxWiIsImZvcm1hdCI6MSwia2V5IjoiNkdod0lITGt3bGZ2ZmFad1JLSFppUkRQQ1MvRjdqcDRJc2RtMW5Mb2Ywcz0iLCJ3b3Jrc3BhY2UiOiJmMjNjMDc1MTgzM2YifQ==", "signatures": [{"keyid": "df41b06f39db1d46961e84668f36d7d6", "sig": "ZLogjis7AQs0J8WwFpj4NgSG6205gINVAsj7z/6Cm6yiKnWAP5hul/xAGjCYAyw1lXQ7NsY9Zfp+k61X4y/jDA=="}]}	2026-12-25T18:20:15.882Z
f23c0751833f	1	kNbcUp0MDCuq1TadsEEyyRr+xjD/VqW5j+zZ/8nZx4U=	\N	\N	2026-12-25T18:20:14.980Z
\.


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tokens (id, member, hash, kind, name, scopes, created, expires, revoked, last_used, parent) FROM stdin;
f714a5e9f324	7de14f31f4ff	163201903119e89533a5cae5b8c7d78f8ab41887507d340393470df9b7cc24fb	personal	test	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-25T18:20:14.666Z	2027-03-25T18:20:14.666Z	\N	2026-12-25T18:20:14.673Z	\N
ff595a718e11	7de14f31f4ff	99c54adad5a1dd294fa258fbe9533271920aa4b21d4a95356041be428d2efd70	personal	test	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-25T18:20:14.739Z	2027-03-25T18:20:14.739Z	\N	2026-12-25T18:20:14.745Z	\N
5136b6e11e75	65e7c2208434	d3674abd598f82bd6b2fe76a5371bd72068ee49e25bc7e692f431bca708d68ee	link	invitation	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-25T18:20:14.750Z	2027-01-01T18:20:14.750Z	2026-12-25T18:20:14.768Z	\N	ff595a718e11
8a631af29c3b	65e7c2208434	30186e52bf8f83eb29897a4b8c1c5a5137548eca34e4103ff324a940591424ea	link	sign-in link	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-25T18:20:14.769Z	2027-01-01T18:20:14.769Z	\N	\N	ff595a718e11
056b66bc4d29	7de14f31f4ff	8615b3bb4a3c47ae4c4d1bc4cdea9080ee98d36fb77a1f130116f1ebd3f36f9a	device	a runner	["memory:read"]	2026-12-25T18:20:14.819Z	2027-12-25T18:20:14.819Z	\N	\N	\N
ea1cb7476092	7de14f31f4ff	9f7835ddf96b9492d06a363b93c29929bd49560aaa5f0bd512cf9891302348a0	personal	a script	["memory:read"]	2026-12-25T18:20:14.812Z	2027-03-25T18:20:13.739Z	2026-12-25T18:20:14.827Z	2026-12-25T18:20:14.818Z	ff595a718e11
ec4abb03ee93	d767abacb6e5	51bad5a2ef647cf94e399765baeb04f0e13aae0434f58230a7554edbb44076a5	personal	test	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-25T18:20:14.831Z	2027-03-25T18:20:14.831Z	\N	2026-12-25T18:20:14.865Z	\N
b58ebf5441e6	d767abacb6e5	55462b1a3b5060056c4dc49a4d123047722295963b0d6db8f60385c4ff719a15	device	laptop	["memory:read", "memory:ingest", "receipts:write"]	2026-12-25T18:20:14.866Z	2027-12-25T18:20:14.866Z	\N	2026-12-25T18:20:14.903Z	\N
7632d4f70e7d	d767abacb6e5	30ac853a4826db4725816b0e08a42d216a7a79a5cc8287527fc771e74c02d4a3	link	test	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-25T18:20:15.426Z	2027-01-01T18:20:15.426Z	2026-12-25T18:20:15.454Z	2026-12-25T18:20:15.454Z	\N
8c56be13f991	d767abacb6e5	af3626cff1cf6c2f8c02068f201b70b069fb17ddc4f5de8b173b954252f79fe1	session	browser	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-25T18:20:15.455Z	2027-01-08T18:20:15.455Z	\N	2026-12-25T18:20:15.461Z	\N
0e1821a095d5	7de14f31f4ff	3a076259f23d545d2105c5f7b20b58e2b6b18eb06590c8c2d5835c6c8ef4b867	personal	reader	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-25T18:20:16.459Z	2027-03-25T18:20:16.459Z	\N	2026-12-25T18:20:16.463Z	\N
\.


--
-- Data for Name: vectors; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.vectors (project, digest, model, data) FROM stdin;
\.


--
-- Data for Name: workspaces; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.workspaces (id, name, created, revision) FROM stdin;
f23c0751833f	team	2026-12-25T18:20:14.646Z	5
\.


--
-- Name: audit_log_number_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.audit_log_number_seq', 22, true);


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


--
-- Name: assessments assessments_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.assessments
    ADD CONSTRAINT assessments_pk PRIMARY KEY (project, number);


--
-- Name: attempts attempts_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pk PRIMARY KEY (project, id);


--
-- Name: audit_log audit_log_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit_log
    ADD CONSTRAINT audit_log_pk PRIMARY KEY (number);


--
-- Name: device_manifests device_manifests_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.device_manifests
    ADD CONSTRAINT device_manifests_pk PRIMARY KEY (project, token, clone);


--
-- Name: issue_lists issue_lists_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.issue_lists
    ADD CONSTRAINT issue_lists_pk PRIMARY KEY (project);


--
-- Name: jobs jobs_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pk PRIMARY KEY (project, name);


--
-- Name: kept_texts kept_texts_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.kept_texts
    ADD CONSTRAINT kept_texts_pk PRIMARY KEY (project, digest);


--
-- Name: members members_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pk PRIMARY KEY (id);


--
-- Name: members members_workspace_name_unique; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_workspace_name_unique UNIQUE (workspace, name);


--
-- Name: package_items package_items_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.package_items
    ADD CONSTRAINT package_items_pk PRIMARY KEY (project, digest, since);


--
-- Name: package_versions package_versions_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.package_versions
    ADD CONSTRAINT package_versions_pk PRIMARY KEY (project, number);


--
-- Name: projects projects_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pk PRIMARY KEY (id);


--
-- Name: projects projects_workspace_name_unique; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_workspace_name_unique UNIQUE (workspace, name);


--
-- Name: receipt_marks receipt_marks_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.receipt_marks
    ADD CONSTRAINT receipt_marks_pk PRIMARY KEY (project, clone);


--
-- Name: receipt_positions receipt_positions_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.receipt_positions
    ADD CONSTRAINT receipt_positions_pk PRIMARY KEY (project);


--
-- Name: receipts receipts_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pk PRIMARY KEY (project, "position");


--
-- Name: receipts receipts_project_id_unique; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_project_id_unique UNIQUE (project, id);


--
-- Name: records records_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.records
    ADD CONSTRAINT records_pk PRIMARY KEY (workspace, shelf, path);


--
-- Name: rollouts rollouts_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollouts
    ADD CONSTRAINT rollouts_pk PRIMARY KEY (project);


--
-- Name: runs runs_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pk PRIMARY KEY (id);


--
-- Name: signing_keys signing_keys_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.signing_keys
    ADD CONSTRAINT signing_keys_pk PRIMARY KEY (workspace, number);


--
-- Name: tokens tokens_hash_unique; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_hash_unique UNIQUE (hash);


--
-- Name: tokens tokens_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pk PRIMARY KEY (id);


--
-- Name: vectors vectors_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.vectors
    ADD CONSTRAINT vectors_pk PRIMARY KEY (project, digest, model);


--
-- Name: workspaces workspaces_name_unique; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.workspaces
    ADD CONSTRAINT workspaces_name_unique UNIQUE (name);


--
-- Name: workspaces workspaces_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.workspaces
    ADD CONSTRAINT workspaces_pk PRIMARY KEY (id);


--
-- Name: attempts_project_parent; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX attempts_project_parent ON public.attempts USING btree (project, parent);


--
-- Name: audit_log_workspace_number; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_log_workspace_number ON public.audit_log USING btree (workspace, number);


--
-- Name: receipts_attempt; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX receipts_attempt ON public.receipts USING btree (project, attempt, kind) WHERE (attempt IS NOT NULL);


--
-- Name: receipts_fired; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX receipts_fired ON public.receipts USING btree (project, "position") WHERE (fired IS NOT NULL);


--
-- Name: receipts_lesson; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX receipts_lesson ON public.receipts USING btree (project, lesson, kind) WHERE (lesson IS NOT NULL);


--
-- Name: receipts_project_device; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX receipts_project_device ON public.receipts USING btree (project, device);


--
-- Name: receipts_project_kind_at; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX receipts_project_kind_at ON public.receipts USING btree (project, kind, at);


--
-- Name: records_workspace_revision; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX records_workspace_revision ON public.records USING btree (workspace, revision);


--
-- Name: runs_project_queued; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX runs_project_queued ON public.runs USING btree (project, queued);


--
-- Name: tokens_member; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX tokens_member ON public.tokens USING btree (member);


--
-- Name: assessments assessments_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.assessments
    ADD CONSTRAINT assessments_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: attempts attempts_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: audit_log audit_log_workspace_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit_log
    ADD CONSTRAINT audit_log_workspace_fk FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;


--
-- Name: device_manifests device_manifests_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.device_manifests
    ADD CONSTRAINT device_manifests_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: device_manifests device_manifests_token_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.device_manifests
    ADD CONSTRAINT device_manifests_token_fk FOREIGN KEY (token) REFERENCES public.tokens(id) ON DELETE CASCADE;


--
-- Name: issue_lists issue_lists_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.issue_lists
    ADD CONSTRAINT issue_lists_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: jobs jobs_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: kept_texts kept_texts_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.kept_texts
    ADD CONSTRAINT kept_texts_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: members members_workspace_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_workspace_fk FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;


--
-- Name: package_items package_items_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.package_items
    ADD CONSTRAINT package_items_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: package_versions package_versions_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.package_versions
    ADD CONSTRAINT package_versions_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: projects projects_workspace_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_workspace_fk FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;


--
-- Name: receipt_marks receipt_marks_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.receipt_marks
    ADD CONSTRAINT receipt_marks_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: receipt_positions receipt_positions_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.receipt_positions
    ADD CONSTRAINT receipt_positions_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: receipts receipts_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: records records_workspace_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.records
    ADD CONSTRAINT records_workspace_fk FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;


--
-- Name: rollouts rollouts_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollouts
    ADD CONSTRAINT rollouts_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: runs runs_member_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_member_fk FOREIGN KEY (member) REFERENCES public.members(id) ON DELETE CASCADE;


--
-- Name: runs runs_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- Name: signing_keys signing_keys_workspace_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.signing_keys
    ADD CONSTRAINT signing_keys_workspace_fk FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;


--
-- Name: tokens tokens_member_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_member_fk FOREIGN KEY (member) REFERENCES public.members(id) ON DELETE CASCADE;


--
-- Name: vectors vectors_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.vectors
    ADD CONSTRAINT vectors_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--

\unrestrict WaUM2gOGgIKdXbPOLT7lwuMKWO8vfuH95hZ2abKXVBjX1HdhNO2Eh13AegpZlYE

