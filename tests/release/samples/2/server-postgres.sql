--
-- PostgreSQL database dump
--

\restrict UUfHDnATulmhCqelA3fMSUy3Czs5J2ovd1RsIjwpdyWGVsoEijlRR92dzcWa8Ba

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
    body text NOT NULL COLLATE pg_catalog."C",
    "position" bigint DEFAULT '0'::bigint NOT NULL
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
-- Name: receipt_months; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.receipt_months (
    project text NOT NULL COLLATE pg_catalog."C",
    month text NOT NULL COLLATE pg_catalog."C",
    first bigint NOT NULL
);


--
-- Name: receipt_positions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.receipt_positions (
    project text NOT NULL COLLATE pg_catalog."C",
    last bigint NOT NULL,
    used bigint DEFAULT '0'::bigint NOT NULL,
    since text COLLATE pg_catalog."C"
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
    revision bigint NOT NULL,
    written json,
    sender text COLLATE pg_catalog."C"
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
    parent text COLLATE pg_catalog."C",
    link_maker text COLLATE pg_catalog."C"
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
0004
\.


--
-- Data for Name: assessments; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.assessments (project, number, digest, store) FROM stdin;
57dc0d191028	0	e681014f14bd8b01edebc4b8321ca42a0d29622b40cfe2bc9a5ae41a519eb5ab	\\x7801eddd5f6c1b477e07f05d2e4591b6a4f53f9a9165c12bea74361391daff7f14e85a5f4ee71a719c8bed208954551deece4a8c2852c75d3a310cdf410950b4c00105fa7468812b5aa02f41ff3f14b8b60f4581f680024571edb5411f8a00697045d33ef4a9e943d07666494aa444ff49ee0f22e5bb90c4e572f6b7339ffd63efccecf0f64b376a3155c2666b9bc48a219c124451f8594511046184fd4eb3dfde946733e9de1bf62af6cd3f6c7644a8f8e2b8fc3fc2c5d1ac20ffaafc7713ff2affc2c46f4c5c1dffdbf15be3bf3d3e3246c77e70f2cfc6d4936327bf75c2cdfdfa89d1dc6bb90bd9ef67bf957d76f4e3d13f196db11531410002108000047e42029b17470b5397c5dda95a23a06f267fd6dde6ce4eb315b71bb5b846a3e9e76e2d5fbdb3ac5cbff995e557956e0ae5c59bca402ae54a9d4651b351525ef9b9e55bcb4ae79d72fdb672f3c53bcacd976fdcf8f254a6309517fdbe0d399bb538ba3824bec3e3f30f7b61e7951d126f96be7281c59812495f0cfb8d562d8e69636a48189b87e97eae5ce111e61512979626599482f84a5f142b6eb71ad18521312c1e23f954b9429951507af129b6fa6571ab6f7573c06272481873881861f9dede894bcf159252adf70534bab97e6a482863a054bd20d7ceb320970678f5a6ef93a8d66c44852161f42447bd14ca955ea0a53c0b94175febcb8dc677c5f92131341ea3b39f7aabffcc39b67a415ced5b5d4df8f243d657f9fa5ddc5e80ad33a385e96971b714936a9dc6cd0d1a6fd256eff56c37ca9dab5fbeb1acf4962a576ac17cf7989b57eed2162ff5bcf2b55bd75fb87aeb35e5f9e5d786a6289516ce660acf4d8b4292dbe8eb75f67fc275d28e9bc9fbf55ef875ad37776ef7a5d3a385cb97c5b74892bd81fd3ef0e6cc4046073edab31e92e598445bec20dda08d785ed96e06b43eafd07a6da3c62cf8c13baf34dbb1dfdc666f5a94b0136e5ef13749a3c1d3f99bd4dfda617967a9e85d16219a57a2dac6665c6b6cb060c9d13bafbc416a7729d30a493da2eb6ce795be21b36bc094b87bbb234eea7576dac79d975303c5e82edc3f2bf7a8f9d9c0b3e4d3da0edf6edcdca20df63ab00b3a1785be1dc4d72a95caa73285ab530fdd099d8cb07dd099391d8d8f166666c45db680a1b4da75ba1e123f8ef6e7260632bdbf9c1f04fd39ea8076b2de3dfc86ec9280edea923191295c9b79581ef737b1aeedcfcbdb273b877239c969c80acbf644d47b1d1bc8656fe98f90c785b1471dccbd0dac6bbdb9f1e74f640af9bc783fc91e3f8df9efc9816c0d9cdcfb389d6be92689d81535a08d1abb2cdecc660a8582f82009d620db344afee406c2258b92225ebf7967f9daf2adc1ddc13f565ebe79fda597974ba55ca6b05478987812685d4b5e4eb4463b07f0b3c9b6bb97ceee4b7660fb7bff18747737fb572dc9063b2d9aadadb845d979c5cbb6bfbc5e6b50761cf3332f39a7f829d5f069e9d5cc282feeae9c6c33b986257f4607b637786debdf0a3bc15a313f0fbba7253bd3e906614b4a5f1dc9142e5d12d792c07b97f0bd99ccc006f6161fbaa894ee499da36f3909d42d70d47b4d0f84e92ddd8b32b85f0e677687679b5f6876482b79edbf649516d28f3a127b1b5bd77a73235f129323b17351dda6313b0e62921ac8225fa25cd9a2f706b37697d4dbb4743995293c9b7fd8c1c2575dd7f85f89fd372ab9af1e673367c6a604f943f9afe4efca1bf22bf2bc7c71fce7c79f1fcf8ffd70ec9db1ddb1bb631b635f1d5b6089304100021080000420000108400002c755e0cc94345368b29a8df5afb79b3149ea49f217a452be57bbb19edc0136daf5faa549e9f45512177555b7cb9a5e36b43baab568398b8655b1557ba538fe94347d9a04dbbc8a32b8ff205790f2a7e3669dcd5e3e2fcd2dbd415a0d1aacb71b71ad7ebfa85abe67fa36b555ad5a5c548a1e9b8a0f16f3d2cc06abc66910763349a3c164ece6dbab52ab4aab5ad5e7eb90aa5bb535eaf84195141f94cf49d32fd51aebac99d3a7abab835b98578a036bafad9967a5024d0a37b8151ef87011b58a6d192bc507724e9a39bd579b14adaebdbd944d4fff529395aa457c1aacde2ff66aa17820dbb64d35201a7148e8573db5c8f2c108876d4275d9269c159ea25375c45399ba137a553da0a44af92751b3cd0ac73f096b6ff205fcfe9dbf8d5afe02d9a95576ee2501d87d3c5b6ab104acfa8ced109ec4710ccba37a60aa55d55243330c3cea6996e651d5f355dbf0f5c0d543dde101baf7aa6c35bee71fcc2b078a6519d4a454d5d4300c5dddecacc23772484eb32bb6e31d2896af872e0daa4ec8aa98f9bafbc562d57bc992fe72b568dcba37583263a064a6e61b552350758d1a4435746a075a404dc70a4d565edbd26ca2fb01b586946c6d6254ba74badd48aa13d9ee5b2b65a4c9176a8d9d761cad167dd7f1aa0ef575d7d2f9ca86aed390baa1adfa4e716d6284adbac92aba923d7effc1d7d2e9c2ee14cff9630edc55bebb8a6b2c60fffe5548e0f9861918ba69b9cc7275edc109492a9cf6eb943456d76653d2f4d24e3362ed14cdc6aac5052cc30a08db73a616fac4f2dce2da39519a9cedb4f317ad056d41ad6815b578825dbdcec817057959fe92fc9efc6bf27fcbdf93efcb7f2e5f94ff51fe77f919b92effb27c4bfe7df9b7e4d5e37aa143b920000108400002108000042000010840e0f32d3021cd88fbf55f5367a4923858f57521239d16493c39264d8bbdcaada7b2525ee4555b8553d29cd85fb1759ec7dbafc0caf3b57a7552e77252817dc63a549ce5a9f66b91723c55af06293b2e5d626fba1512a327a4491680574764f8077bd50d233c5852d790e673492581c4e3f4aa0852396932d7a90ae0edffe989ff10e4df652dff29368309021080000420000108400002108000042070b405f2e92c7b9c3d2b14847663b3c99ecb097cf65cd19bb7a5ece4d25256989d89a8df6c0487ba29e86a45378c9561cb0dd75df1eba41dd0328f15b3c785cac9c34ab753d9721254a845519b96b532357cdff5cdf07018ade2aace90f05ac563cbfbc2df12b3854e4ec35a2b8a0f45d28c8aed0dc9a866563ccbec8fb49f51defe9f96ff46903f92df97df65339820000108400002108000042000010840000210f80c0b743a0a742a36d2bc6b40a73a433a2795c5839510a9ac54c8259508bcfd9f0dfa870902108000042000010840000210800004200081632cc0efffa589ff15e43f965f602f98200001084000021080000420000108400002c750e0052933b9c0bad4779aca4dd5b55436cc61d53434c2fe2e1cea61ffb847015299f23516ee6073fba1c09ec306b7241a1b00927ee207026eb0af08e0794e9aef0f453e94e5c73c14c0efff45f90f05f6830902108000042000010840000210800004200081cf88c04d319b5b10bfb054160eddfaa72efecb77fe6271ebf26f1a7ff09d6b87eb01cc8aad6b2bc4f71cd7a3a15bad5ab66659fcfe7f44feaec0c6fdffa1fc7df9afd92c26084000021080000420000108400002108000043e2b0227472461ba3790612e2d09939d4e0c672549281fec803091928459fe3d90af37ab11fbbac4ac280985a403011fff6f44fe533efedfdfb36ffefb37368b0902108000042000010840000210800004200081cf8c40ff787f23fbe3fda5878df727c9d2acd877ff3f38fe9f28ff40603f98200001084000021080000420000108400002103842024fb31102e666a73b03fc9bba137a553da0a44afb6a0074cb2255ab6a26fdff4f9e10e413130be3274f7ec06631410002108000042000010840e07320b0fbca48aebcc4be215c78ebbaeb599e4b5543b36d4ba79e7df8695aa7a2b1a769a3dac6665c6b6cdc2f46cd76cba7c545a5f87abb518b8bf34a31beb7932ce05fb69dbc27ad0d1af324f1e262dc8c499d2ff59bdbdb2c3d5b6a6abe51350255d7a8415443a776a005d474acd0a47a605b9a4d743fa0165f6b9b4611d948c2df6c569238f56623797ff0b9e0e283b7be90ee96ec6ddfb60c6a52aa6a6a1886ae6e1e2e995db11d6f68c9364923480ad22d58ab1d86c9fbbd822d3bbace97ec9078931789df70b468dcbac7fa1cf3e5f55a924783cd6e922849425ccb314cdde71f7f3a0b9f4449c12dd7f3759b38ac78268fd667747583d41a8f659a9112a639e1ed65db6663b30544230e09fdaaa71e6252dd8a6d397b4cfd7759fd0743587b9367a577286cb449ab43b847d6bf264fda4f47766a8370164bd083ebddc10dc2398e6179ec7031d5aa6aa9a119061ef5344bf3a8eaf9aa6df87ae0b221ee9c64ad2e5ce05ba64f0931bb7bcf7ff8a1b4fb6a8a19cd0873c25b0b6e58355860dbd17ccfa6cc5ed5edb2a6970ded8e6a2d5acea266551c575bd9acc5e5d7dbc1060dfacbca94ba270f3f50dc20084323d4d9c07881c3ee4c0f4a74fbadf3c5c3ca1f927a720c24af2c4df51e0fba4db7abb4753952027ab7c64e4ef6c1a38a1689bda2d1909df7a6efdb6ae068d4f39ca14553f59f66d1e2569bb202b428899a0d5ebaab0abfb028116ddda5ade4d8fe34a5eef4ffffb620ff9efc97f2b7e577e5fffc1c5cea51440840000210800004200001084000021080c0674480f7e23f580b39c2171eacc04bfafb1facae9292d50fd4cfa4ce4ae5dcc19a0ddefe9f1e6b08727ee2f2f80d3683090210800004200001084000021080c08f456077359d5b5f9aceb33e1605d370c2c0361d62bbaeae871a6b94d6a8afe9df38d881e170e3ab53311c63a54577eae41e0d764814df2fb2de108da41b855f27ed8096fd6690b4f856e90649da4b9330aa515659f3b4bac87fcc8aaaaa2b9d96f07a3d628daa2a6b6165e1221aac278da9abc5aa5fd589e1db543782e2da635a905f9578e92659e9c64d9bb5665759733bd15c8386966bbb24b41cef13978e06b598069faa7cf6a1f269ac005b74873b7dc2a26da57a3bce09998915b26faf337c427c62985a60069a663e41d1ac8aeeea3f9d1de7b1ce341e350c5573932e2901db09be5d755462998fdd919b626f479609ebe1e0134d739d807506b0fc20342d6a79c6272eed4f6e47fe2845e5edff69f9ba205f97df90ff41fe9d1fcb698e20108000042000010840000210800004200081e32a5096d6c527aed24a27a99fb48a48e2a99fb8d625352fade79eb8d682b7ff6726fe4f90ff497e47fea67c47fe227b8309021080000420000108400002108000042070bc04e63299e9b94ba2c8fa9234cbdb6447d3541210366602eb661fd07a8d3d5a4f83d4d3f323996778b2abd7966fdeb95dd90e66b7d9681bf7ec6a95a88eeefb9e1aeea596bc523a33c753db5593f89e6f79a649a86e7aac03815f555d7b2f69ea4249ea2435cdaaaa9b940d3460b19e2626b102c3082c36fe402f0f52fee9549234d53f8802cba96f9881a19b96bb97342d9eb922f2b439d160613d8f86acd782edbb7ae07ba1e69be17ed1cef3f6ff8c7c4690ff59fe23f9576422dbec0d260840000210800004200001084000021080c0b117981de135028fac10c83c3dc2ab039ea43660e4f208af0b786c5540ba93eef1f500dd747da3fa0fad04487d916f37f7d80a00defe9f9a784f907f91fdc1040108400002108000042000010840000210389a02df4c9d999e9b130a426e6976212f9405219b6d37369bcdadc16f23e8bf87e62347bc7978d009ab62bad64a500bca8d665c6eb51bd7e348e191943748a434c3b0c2bf1f43b53ce2565587da9a463c93ec4e8b670a2c07b333b9a59967f2f9723997cd86b556143fac1dbf6ffc0a3ec07f799b65a77e383b664573b4951669947dd266df42126f5225f97a098545a741a788b5380ca9a11b6cd802d309d90806e4e0172df0fb7fe1d4d1dcb9c835042000010840000210800004200001084000024f26c0fbffe3feffc9ac900a0210800004200001084000021080000420705405f8fdbf24bf2bc81fc9efb3174c108000042000010840000210800004200001081c1d8113d2a41851bfd908a4735259ac45519b96b532357cdf650300a6b25221973c85c0efff45f92376ff7f740a879c42000210800004200001084000021080000420f0440203f7ffe8ffff44664804010840000210800004200001084000021038b2029df6ff8f05f9e3235b04641c02108000042000010840000210800004200081470848522ec7efff53f287fcf9ff0f1f91141f41000210800004200001084000021080000420702404c6a469b1f7d58783cfff4bf23b82fc81fc8efcbd23511064120210800004200001084000021080000420708c052e4a4ba2aeea7659d3cb867647b5162d6751572b86ebae48c33fd42a9eeaaca4a6a4a5dca13535b3e259e64aa7fffffb82fcfe31a643d1200001084000021080000420000108400002c75e603a2d2ee552c3eeff6d5debdeff7fc0daff8f3d040a08010840000210800004200001084000021038d60253e9b9d99ca93ba157d5034aaa346af90baf37ab5165e75ee7f9fff704f9bfe4f78e35020a07010840000210800004200001084000021038be02a7a439b1ffce3f254b73035501ff0ffc5235c1
\.


--
-- Data for Name: attempts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.attempts (project, id, clone, started, parent, workflow, data) FROM stdin;
57dc0d191028	edited	408502f2b431a2b4	\N	\N	\N	\N
57dc0d191028	past	408502f2b431a2b4	\N	\N	\N	\N
57dc0d191028	unhooked	408502f2b431a2b4	\N	\N	\N	\N
57dc0d191028	first	408502f2b431a2b4	2026-12-31T05:57:13.691Z	\N	\N	{"agent": "claude-code", "model": "test-model"}
57dc0d191028	issue-1-e3cc8c4f	408502f2b431a2b4	2026-12-31T05:57:21.802Z	\N	mend	{"agent": "claude-code", "workflow": "mend", "worktree": "408502f2b431a2b4/97e60a1640ef"}
57dc0d191028	second	408502f2b431a2b4	2026-12-31T05:57:20.233Z	\N	\N	{"agent": "claude-code", "model": "test-model"}
\.


--
-- Data for Name: audit_log; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.audit_log (number, workspace, project, at, actor, token, action, subject, details) FROM stdin;
1	e07a9690cfe9	\N	2026-12-31T05:57:28.128Z	the operator	\N	workspace.create	team	{"owner": "owner"}
2	e07a9690cfe9	57dc0d191028	2026-12-31T05:57:28.206Z	owner	7719c1088938	project.create	shop	{}
3	e07a9690cfe9	57dc0d191028	2026-12-31T05:57:28.257Z	owner	7719c1088938	project.attach	shop	{"repository": "https://git.example.org/team/shop.git", "branch": "main"}
4	e07a9690cfe9	\N	2026-12-31T05:57:28.331Z	owner	d126547370a6	member.invite	reviewer	{"role": "viewer", "projects": null}
5	e07a9690cfe9	\N	2026-12-31T05:57:28.377Z	owner	d126547370a6	member.change	reviewer	{"role": "member", "projects": ["shop"], "was": "viewer"}
6	e07a9690cfe9	\N	2026-12-31T05:57:28.435Z	owner	d126547370a6	member.link	reviewer	{}
7	e07a9690cfe9	\N	2026-12-31T05:57:28.474Z	owner	d126547370a6	token.create	a script	{"token_id": "033a02c96b63", "scopes": ["memory:read"], "expires": "2027-03-31T05:57:27.274Z"}
8	e07a9690cfe9	\N	2026-12-31T05:57:28.506Z	owner	033a02c96b63	device.login	a runner	{"device": "883f46169573"}
9	e07a9690cfe9	\N	2026-12-31T05:57:28.548Z	owner	d126547370a6	token.revoke	a script	{"token_id": "033a02c96b63", "kind": "personal", "of": "owner"}
10	e07a9690cfe9	\N	2026-12-31T05:57:28.645Z	member	d5ba86aa22b8	device.login	laptop	{"device": "c7bc01224958"}
11	e07a9690cfe9	57dc0d191028	2026-12-31T05:57:30.561Z	member	c7bc01224958	push	shop	{"changed": 21, "paths": [".hardwon/cases/589c26a74ee4/07dbb98e4faf.json", ".hardwon/cases/589c26a74ee4/0e766be3bae5.json", ".hardwon/cases/589c26a74ee4/22648b5bc0a2.json", ".hardwon/cases/589c26a74ee4/466197ea81ff.json", ".hardwon/cases/589c26a74ee4/65ee9351295d.json", ".hardwon/cases/589c26a74ee4/8188df185835.json", ".hardwon/cases/589c26a74ee4/82e42fc11c43.json", ".hardwon/cases/dc54ceaa4722/028230c5b499.json", ".hardwon/cases/dc54ceaa4722/9c81b17bf94f.json", ".hardwon/cases/dc54ceaa4722/e1756d605d86.json", ".hardwon/cases/dc54ceaa4722/e74c2c599e31.json", ".hardwon/lessons/1f0965a1d0f7.md", ".hardwon/lessons/34b099efcdf6.md", ".hardwon/lessons/427f9b2deabe.md", ".hardwon/lessons/44b024e7205e.md", ".hardwon/lessons/c2f8edb7fded.md", ".hardwon/lessons/c68ffff91671.md", ".hardwon/skills/6b4ac9c5944a/SKILL.md", "AGENTS.md", "docs/deploy.md"]}
12	e07a9690cfe9	57dc0d191028	2026-12-31T05:57:30.569Z	member	c7bc01224958	push.commit	shop	{"commit": "f5ec2795897777b1e8d17d1b07545fa36ac0c761", "dirty": false}
13	e07a9690cfe9	\N	2026-12-31T05:57:30.945Z	member	651f39a48d9b	session.start	member	{"session": "ff1d5b88cea6"}
14	e07a9690cfe9	57dc0d191028	2026-12-31T05:57:31.095Z	member	ff1d5b88cea6	lessons.new	shop	{"changed": 1, "paths": ["org/lessons/b20a8b8c2fb3.md"]}
15	e07a9690cfe9	57dc0d191028	2026-12-31T05:57:31.231Z	owner	d126547370a6	api.lessons	shop	{"changed": 1, "paths": [".hardwon/lessons/05c94c6e601b.md"]}
16	e07a9690cfe9	\N	2026-12-31T05:57:31.555Z	owner	d126547370a6	review.admit	b20a8b8c2fb3	{"version": "e1f112f10660", "reason": null}
17	e07a9690cfe9	57dc0d191028	2026-12-31T05:57:31.755Z	owner	d126547370a6	review.admit	05c94c6e601b	{"version": "de9be5beb1bc", "reason": null}
18	e07a9690cfe9	\N	2026-12-31T05:57:31.804Z	owner	d126547370a6	key.rotate	9913579672379ad8652bbe0f61e9c4b2	{"old": "0f8e45d484812a27d2d05a7295fe1022"}
19	e07a9690cfe9	57dc0d191028	2026-12-31T05:57:31.894Z	the server	\N	package.cut	version 1	{"state": "released", "share": 100, "size": 2, "added": 2, "removed": 0}
20	e07a9690cfe9	57dc0d191028	2026-12-31T05:57:31.902Z	owner	d126547370a6	rollout.configure	shop	{"staging": 10, "target": {"agents": {"claude-code": null}, "workflows": [], "repositories": [], "channels": []}}
21	e07a9690cfe9	57dc0d191028	2026-12-31T05:57:31.915Z	the server	\N	package.cut	version 2	{"state": "staged", "share": 10, "size": 2, "added": 0, "removed": 0}
22	e07a9690cfe9	57dc0d191028	2026-12-31T05:57:32.038Z	owner	d126547370a6	rollout.promote	version 2	{"share": 100, "reason": null}
\.


--
-- Data for Name: device_manifests; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.device_manifests (project, token, clone, reported, manifest) FROM stdin;
57dc0d191028	c7bc01224958	dad1f4de578ac56bb5a62360139785de	2026-12-31T05:57:32.622Z	{"clone": "dad1f4de578ac56bb5a62360139785de", "hardwon": "0.1.0", "repository": "git.example.org/team/shop", "staged": null, "installed": 2, "loaded": null, "expires": "2027-01-30T05:57:32.268Z", "key": "9913579672379ad8652bbe0f61e9c4b2", "agents": [{"name": "claude-code", "version": null, "channels": ["hook"], "cannot": {}}], "refusal": null, "bound": true}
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
57dc0d191028	assess	2026-12-31T06:57:35.701Z	2026-12-31T05:57:35.701Z	\N	{"assessed_at": "2026-12-31T05:57:35.606Z", "proposed": [], "warnings": []}
\.


--
-- Data for Name: kept_texts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.kept_texts (project, digest, body, "position") FROM stdin;
57dc0d191028	d6275528ddf0	[{"lesson": "427f9b2deabe", "version": "ad9c34d32458", "mode": "block", "type": "ast", "language": "python", "globs": []}]	53
57dc0d191028	6e36d9ef6b81	<hardwon-lessons>\nLessons kept for this repository, for src/total.py. When one shapes your work, cite its [id].\n\n[34b099efcdf6] Keep totals in cents: 1 € is 100.\nWhy: Floats drift.\nRejected: Decimal\n(end 6e36d9ef6b81)\n</hardwon-lessons>	53
57dc0d191028	3fc5eb886937	<hardwon-lessons>\nhardwon refused this change, so nothing was written or run: it breaks the rule below.\n\n[427f9b2deabe] (a guard refuses repeats) Pass `timeout` to `requests.get`.\nWhen: code like `return requests.get(url)`.\nWhat went wrong: Fix the hang when the host is down. It had no timeout.\nFix: `return requests.get(url, timeout=5)` (commit 119558762c).\nFound at: src/jobs.py:5\nThis passes:\nreturn requests.get(url, timeout=5)\n\nFor a real exception, add the comment `hardwon: allow 427f9b2deabe <reason>`; a person must grant it.\n(end 3fc5eb886937)\n</hardwon-lessons>	53
\.


--
-- Data for Name: members; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.members (id, workspace, name, role, projects, created, removed) FROM stdin;
c86cd0c26aff	e07a9690cfe9	owner	owner	\N	2026-12-31T05:57:28.109Z	\N
03f18718eb4b	e07a9690cfe9	reviewer	member	["57dc0d191028"]	2026-12-31T05:57:28.327Z	\N
ef60595193b0	e07a9690cfe9	member	member	\N	2026-12-31T05:57:28.557Z	\N
\.


--
-- Data for Name: package_items; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.package_items (project, digest, since, until, lesson, version, body) FROM stdin;
57dc0d191028	b68f511d9d5747a4418f9f32b6bab931f76c2e89d1bdbf0de0f92100a8c0ad03	1	\N	05c94c6e601b	de9be5beb1bc	{"admitted":{"at":"2026-12-31T05:57:31.653Z","by":"owner"},"fingerprints":{},"lesson":{"author":"owner","created":"2026-12-31T05:57:31.163Z","guard":{"ast":"requests.get($URL)","bad":"requests.get(url)","good":"requests.get(url, timeout=5)","language":"python","mode":"warn"},"id":"05c94c6e601b","kind":"constraint","paths":["src/**"],"text":"Bound every call."},"needs_revision":null,"off":false,"origin":"unknown","scope":"repo"}
57dc0d191028	25531077b3de80aa4ccc3b6d9bc19164d5cb0900bee0bb91e5203adf30386365	1	\N	b20a8b8c2fb3	e1f112f10660	{"admitted":{"at":"2026-12-31T05:57:31.503Z","by":"owner"},"fingerprints":{},"lesson":{"author":"member","created":"2026-12-31T05:57:31.021Z","id":"b20a8b8c2fb3","kind":"fact","text":"Give every request a timeout."},"needs_revision":null,"off":false,"origin":"unknown","scope":"org"}
\.


--
-- Data for Name: package_versions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.package_versions (project, number, created, target, size, added, removed, state, share, reason) FROM stdin;
57dc0d191028	1	2026-12-31T05:57:31.885Z	{"agents": {}, "workflows": [], "repositories": [], "channels": []}	2	2	0	released	100	\N
57dc0d191028	2	2026-12-31T05:57:31.910Z	{"agents": {"claude-code": null}, "workflows": [], "repositories": [], "channels": []}	2	0	0	released	100	\N
\.


--
-- Data for Name: projects; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.projects (id, workspace, name, created, repository, branch, commit) FROM stdin;
57dc0d191028	e07a9690cfe9	shop	2026-12-31T05:57:28.197Z	https://git.example.org/team/shop.git	main	f5ec2795897777b1e8d17d1b07545fa36ac0c761
\.


--
-- Data for Name: receipt_marks; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.receipt_marks (project, clone, mark) FROM stdin;
57dc0d191028	408502f2b431a2b4	63:7093ffbd03096c5b
\.


--
-- Data for Name: receipt_months; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.receipt_months (project, month, first) FROM stdin;
57dc0d191028	2026-12	1
\.


--
-- Data for Name: receipt_positions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.receipt_positions (project, last, used, since) FROM stdin;
57dc0d191028	53	27202	\N
\.


--
-- Data for Name: receipts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.receipts (project, "position", id, at, kind, attempt, lesson, version, data, device, clone, tokens, fired) FROM stdin;
57dc0d191028	1	f53f129e4eaf19c9~408502f2b431a2b4	2026-12-31T05:57:07.393Z	installed	\N	AGENTS.md#money	6bba072cc90f	{"agent":"claude-code","channel":"native"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	2	66640da1a7afcb90	2026-12-31T05:57:08.657Z	sighting	\N	427f9b2deabe	\N	{"source":"fix","type":"guard","target":"427f9b2deabe","path":"src/api.py","line":5,"hash":"255ab5b4","commit":"77359e2d40b050f4fd9e91519e09c063c2d82f27","case":"dc54ceaa4722"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	3	258e56e980ef488e~408502f2b431a2b4	2026-12-31T05:57:08.929Z	installed	\N	427f9b2deabe	ad9c34d32458	{"agent":"claude-code","channel":"hook"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	4	0b9726de15ac84b1~408502f2b431a2b4	2026-12-31T05:57:10.545Z	installed	\N	34b099efcdf6	c82dc9f1c4f3	{"agent":"claude-code","channel":"hook"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	5	839c51b0a5113a25~408502f2b431a2b4	2026-12-31T05:57:10.545Z	installed	\N	44b024e7205e	234a5d33d560	{"agent":"claude-code","channel":"hook"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	6	e39342ca50c3be3e~408502f2b431a2b4	2026-12-31T05:57:10.545Z	installed	\N	6e6da09462f8	50d5e9f53a8c	{"agent":"claude-code","channel":"hook"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	7	f97b61d511fd0f74~408502f2b431a2b4	2026-12-31T05:57:13.691Z	attempt	first	\N	\N	{"agent":"claude-code","model":"test-model"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	8	65b44392c515ff86	2026-12-31T05:57:13.693Z	baseline	first	\N	\N	{}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	9	400bae9f2f2284ac	2026-12-31T05:57:13.712Z	manifest	first	\N	\N	{"digest":"4767da31a04d","occasion":"start","tokens":128}	c7bc01224958	408502f2b431a2b4	128	\N
57dc0d191028	10	81d43582b4d07596.0	2026-12-31T05:57:13.712Z	delivered	first	427f9b2deabe	ad9c34d32458	{"model":"test-model","channel":"hook","manifest":"4767da31a04d","occasion":"start","tokens":64}	c7bc01224958	408502f2b431a2b4	64	\N
57dc0d191028	11	81d43582b4d07596.1	2026-12-31T05:57:13.712Z	delivered	first	44b024e7205e	234a5d33d560	{"model":"test-model","channel":"hook","manifest":"4767da31a04d","occasion":"start","tokens":7}	c7bc01224958	408502f2b431a2b4	7	\N
57dc0d191028	12	81d43582b4d07596.2	2026-12-31T05:57:13.712Z	delivered	first	AGENTS.md#money	6bba072cc90f	{"model":"test-model","channel":"hook","manifest":"4767da31a04d","occasion":"start","tokens":19}	c7bc01224958	408502f2b431a2b4	19	\N
57dc0d191028	13	8083abeeeea72172	2026-12-31T05:57:13.901Z	manifest	first	\N	\N	{"digest":"6e36d9ef6b81","occasion":"path","tokens":60}	c7bc01224958	408502f2b431a2b4	60	\N
57dc0d191028	14	26df85ba4c460339.0	2026-12-31T05:57:13.901Z	delivered	first	34b099efcdf6	c82dc9f1c4f3	{"model":"test-model","channel":"hook","manifest":"6e36d9ef6b81","occasion":"path","tokens":22}	c7bc01224958	408502f2b431a2b4	22	\N
57dc0d191028	15	ffe3235cd47f7dda	2026-12-31T05:57:14.171Z	guard-ran	first	\N	\N	{"model":"test-model","checkpoint":"edit","path":"src/jobs.py","guards":"d6275528ddf0","denied":true,"fired":[{"lesson":"427f9b2deabe","version":"ad9c34d32458","mode":"block","hash":"255ab5b4","line":5}]}	c7bc01224958	408502f2b431a2b4	\N	\n427f9b2deabe\n
57dc0d191028	16	c7213c2141d3ebab	2026-12-31T05:57:14.182Z	manifest	first	\N	\N	{"digest":"3fc5eb886937","occasion":"guard","tokens":144}	c7bc01224958	408502f2b431a2b4	144	\N
57dc0d191028	17	0bca90d46f049bc1.0	2026-12-31T05:57:14.182Z	delivered	first	427f9b2deabe	ad9c34d32458	{"model":"test-model","channel":"hook","manifest":"3fc5eb886937","occasion":"guard","tokens":82}	c7bc01224958	408502f2b431a2b4	82	\N
57dc0d191028	18	b553d5840d047aef	2026-12-31T05:57:14.408Z	guard-ran	first	\N	\N	{"model":"test-model","checkpoint":"edit","path":"src/jobs.py","guards":"d6275528ddf0"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	19	ac9789ef8bb56155	2026-12-31T05:57:14.408Z	write	first	\N	\N	{"path":"src/jobs.py","lines":"1cdd9ec03a6b279f33af9e47"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	20	30dbe6fc31ca02ac	2026-12-31T05:57:14.621Z	landed	first	\N	\N	{"paths":["src/jobs.py"]}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	21	67eca09800d71ab8	2026-12-31T05:57:14.860Z	stop	first	\N	\N	{}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	22	3563de61f56921c1	2026-12-31T05:57:14.954Z	guard-ran	first	\N	\N	{"model":"test-model","checkpoint":"stop","path":"src/jobs.py","guards":"d6275528ddf0"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	23	cb222081451ed5f9	2026-12-31T05:57:14.954Z	scan	first	\N	\N	{}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	24	a196ca1187dd715cdf45e593~408502f2b431a2b4	2026-12-31T05:57:15.282Z	replayed	edited	\N	\N	{"agent":"claude-code","began":"2026-03-01T00:00:06.000Z","calls":1,"kept":["9c3b9e330182","def5c6b70a54"]}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	25	fbcb5fa163caaca341d4d114~408502f2b431a2b4	2026-12-31T05:57:15.282Z	replayed	past	\N	\N	{"agent":"claude-code","began":"2026-03-01T00:00:04.000Z","calls":0,"passed_by":["9c3b9e330182","def5c6b70a54"]}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	26	059a8b07e611a94a	2026-12-31T05:57:15.485Z	outcome	unhooked	427f9b2deabe	ad9c34d32458	{"agent":"codex","outcome":"did-not-run","reason":"Its hook was off.","by":"member's device"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	27	f6654cc60d71e997	2026-12-31T05:57:15.702Z	hit-judged	\N	427f9b2deabe	\N	{"sighting":"8ddff3f297ed75ab","path":"src/jobs.py","hash":"255ab5b4","false":true,"reason":"A test server.","by":"member's device"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	28	8fb3519671c96e9c	2026-12-31T05:57:15.781Z	hit-judged	\N	427f9b2deabe	\N	{"sighting":"8ddff3f297ed75ab","path":"src/jobs.py","hash":"255ab5b4","false":false,"by":"member's device"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	29	653e4ee010fff824	2026-12-31T05:57:16.679Z	sighting	\N	\N	\N	{"source":"hand","type":"ruff","target":"E722","path":"src/retry.py","line":3,"hash":"a857342c","commit":"41c3b3d021e3a032e6d1de475f4e2d6516a2cde5","case":"589c26a74ee4","message":"Again."}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	30	89598e0316652e96	2026-12-31T05:57:17.121Z	sighting	\N	\N	\N	{"source":"junit","type":"test","target":"t::total","commit":"41c3b3d021e3a032e6d1de475f4e2d6516a2cde5","message":"No."}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	31	463f2b3c2a183ef5868af579~408502f2b431a2b4	2026-12-31T05:57:17.373Z	replayed	edited	\N	\N	{"agent":"claude-code","began":"2026-03-01T00:00:06.000Z","calls":1,"kept":["bcb2a3c6e23d"]}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	32	437fd647a68822f1f271ec12~408502f2b431a2b4	2026-12-31T05:57:17.373Z	replayed	past	\N	\N	{"agent":"claude-code","began":"2026-03-01T00:00:04.000Z","calls":0,"passed_by":["bcb2a3c6e23d"]}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	33	85729582376ba468~408502f2b431a2b4	2026-12-31T05:57:18.804Z	installed	\N	6b4ac9c5944a	e249dd7cb086	{"agent":"claude-code","channel":"hook"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	34	9b182180efbc6723~408502f2b431a2b4	2026-12-31T05:57:20.233Z	attempt	second	\N	\N	{"agent":"claude-code","model":"test-model"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	35	7965824bec342ff4	2026-12-31T05:57:20.233Z	baseline	second	\N	\N	{}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	36	20e5fbd7140bd26d	2026-12-31T05:57:20.248Z	manifest	second	\N	\N	{"digest":"46f2c52ccff8","occasion":"start","tokens":162}	c7bc01224958	408502f2b431a2b4	162	\N
57dc0d191028	37	31e72d32f288a376.0	2026-12-31T05:57:20.248Z	delivered	second	427f9b2deabe	ad9c34d32458	{"model":"test-model","channel":"hook","manifest":"46f2c52ccff8","occasion":"start","tokens":64}	c7bc01224958	408502f2b431a2b4	64	\N
57dc0d191028	38	31e72d32f288a376.1	2026-12-31T05:57:20.248Z	delivered	second	44b024e7205e	234a5d33d560	{"model":"test-model","channel":"hook","manifest":"46f2c52ccff8","occasion":"start","tokens":7}	c7bc01224958	408502f2b431a2b4	7	\N
57dc0d191028	39	31e72d32f288a376.2	2026-12-31T05:57:20.248Z	delivered	second	6b4ac9c5944a	e249dd7cb086	{"model":"test-model","channel":"hook","manifest":"46f2c52ccff8","occasion":"start","tokens":13}	c7bc01224958	408502f2b431a2b4	13	\N
57dc0d191028	40	31e72d32f288a376.3	2026-12-31T05:57:20.248Z	delivered	second	AGENTS.md#money	6bba072cc90f	{"model":"test-model","channel":"hook","manifest":"46f2c52ccff8","occasion":"start","tokens":19}	c7bc01224958	408502f2b431a2b4	19	\N
57dc0d191028	41	31e72d32f288a376.5	2026-12-31T05:57:20.248Z	delivered	second	repo-map	110adad9e653	{"model":"test-model","channel":"hook","manifest":"46f2c52ccff8","occasion":"start","tokens":21}	c7bc01224958	408502f2b431a2b4	21	\N
57dc0d191028	42	6a1c4a101f832b66	2026-12-31T05:57:20.387Z	stop	second	\N	\N	{}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	43	51c9a28f1df045ab	2026-12-31T05:57:20.388Z	scan	second	\N	\N	{}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	44	550ef47aa24b9ab6~408502f2b431a2b4	2026-12-31T05:57:21.802Z	attempt	issue-1-e3cc8c4f	\N	\N	{"agent":"claude-code","workflow":"mend","worktree":"408502f2b431a2b4/97e60a1640ef"}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	45	e2d18c41b601c74d	2026-12-31T05:57:21.807Z	baseline	issue-1-e3cc8c4f	\N	\N	{}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	46	a31abb3a9ae16235	2026-12-31T05:57:21.809Z	manifest	issue-1-e3cc8c4f	\N	\N	{"digest":"46f2c52ccff8","occasion":"start","tokens":162}	c7bc01224958	408502f2b431a2b4	162	\N
57dc0d191028	47	5e7fd317ca4098eb.0	2026-12-31T05:57:21.809Z	delivered	issue-1-e3cc8c4f	427f9b2deabe	ad9c34d32458	{"channel":"hook","manifest":"46f2c52ccff8","occasion":"start","tokens":64}	c7bc01224958	408502f2b431a2b4	64	\N
57dc0d191028	48	5e7fd317ca4098eb.1	2026-12-31T05:57:21.809Z	delivered	issue-1-e3cc8c4f	44b024e7205e	234a5d33d560	{"channel":"hook","manifest":"46f2c52ccff8","occasion":"start","tokens":7}	c7bc01224958	408502f2b431a2b4	7	\N
57dc0d191028	49	5e7fd317ca4098eb.2	2026-12-31T05:57:21.809Z	delivered	issue-1-e3cc8c4f	6b4ac9c5944a	e249dd7cb086	{"channel":"hook","manifest":"46f2c52ccff8","occasion":"start","tokens":13}	c7bc01224958	408502f2b431a2b4	13	\N
57dc0d191028	50	5e7fd317ca4098eb.3	2026-12-31T05:57:21.809Z	delivered	issue-1-e3cc8c4f	AGENTS.md#money	6bba072cc90f	{"channel":"hook","manifest":"46f2c52ccff8","occasion":"start","tokens":19}	c7bc01224958	408502f2b431a2b4	19	\N
57dc0d191028	51	5e7fd317ca4098eb.5	2026-12-31T05:57:21.809Z	delivered	issue-1-e3cc8c4f	repo-map	110adad9e653	{"channel":"hook","manifest":"46f2c52ccff8","occasion":"start","tokens":21}	c7bc01224958	408502f2b431a2b4	21	\N
57dc0d191028	52	f6819ec550808f5d	2026-12-31T05:57:21.907Z	stop	issue-1-e3cc8c4f	\N	\N	{}	c7bc01224958	408502f2b431a2b4	\N	\N
57dc0d191028	53	535da06341fca598	2026-12-31T05:57:21.907Z	scan	issue-1-e3cc8c4f	\N	\N	{}	c7bc01224958	408502f2b431a2b4	\N	\N
\.


--
-- Data for Name: records; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.records (workspace, shelf, path, body, source, upstream, revision, written, sender) FROM stdin;
e07a9690cfe9	57dc0d191028	.hardwon/cases/589c26a74ee4/07dbb98e4faf.json	{\n  "format": 1,\n  "step": 4,\n  "kind": "remedy",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-31T05:57:16.274Z",\n  "data": {\n    "text": "Name the exception.",\n    "verified": true,\n    "evidence": "The tests pass."\n  }\n}\n	push	9845dc984cb3bbf67edc39799600a5c1	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/cases/589c26a74ee4/0e766be3bae5.json	{\n  "format": 1,\n  "step": 7,\n  "kind": "compared",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-31T05:57:16.975Z",\n  "data": {\n    "sighting": "653e4ee010fff824",\n    "path": "src/retry.py",\n    "line": 3,\n    "hash": "a857342c",\n    "signature_version": 1,\n    "decision": "reopen",\n    "reason": "the same defect was committed in 41c3b3d021, after the resolution",\n    "flagged": []\n  }\n}\n	push	1a288c97bfd1f0884b7a9fe8fe543282	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/cases/589c26a74ee4/22648b5bc0a2.json	{\n  "format": 1,\n  "step": 3,\n  "kind": "cause",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-31T05:57:16.216Z",\n  "data": {\n    "text": "A bare except.",\n    "confirmed": true\n  }\n}\n	push	c10b98949769948124f9ed9d1e038f73	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/cases/589c26a74ee4/466197ea81ff.json	{\n  "format": 1,\n  "step": 1,\n  "kind": "opened",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-31T05:57:16.099Z",\n  "data": {\n    "title": "An error is swallowed",\n    "severity": "medium",\n    "due": "2999-01-01",\n    "signature": {\n      "type": "ruff",\n      "target": "E722",\n      "version": 1\n    },\n    "paths": [\n      "src/**"\n    ],\n    "repository": "77359e2d40b050f4"\n  }\n}\n	push	5a9f1f373a69589d2d78786060816fc1	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/cases/589c26a74ee4/65ee9351295d.json	{\n  "format": 1,\n  "step": 5,\n  "kind": "drafted",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-31T05:57:16.460Z",\n  "data": {\n    "lesson": "c2f8edb7fded",\n    "trigger": "When catching errors."\n  }\n}\n	push	6a0ace475729e50b6d1a529a61d17ba0	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/cases/589c26a74ee4/8188df185835.json	{\n  "format": 1,\n  "step": 2,\n  "kind": "changed",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-31T05:57:16.172Z",\n  "data": {\n    "severity": "high"\n  }\n}\n	push	99e1cac0d524221bed2e6e4b40af95e4	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/cases/589c26a74ee4/82e42fc11c43.json	{\n  "format": 1,\n  "step": 6,\n  "kind": "resolved",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-31T05:57:16.507Z",\n  "data": {\n    "head": "688b6499c6d8208c36f8348c0c0efd9413491afb",\n    "reason": null\n  }\n}\n	push	77a4b493afc61d94f634824aa5a34126	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/cases/dc54ceaa4722/028230c5b499.json	{\n  "format": 1,\n  "step": 4,\n  "kind": "drafted",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-31T05:57:08.656Z",\n  "data": {\n    "lesson": "427f9b2deabe"\n  }\n}\n	push	d29773e85010ca69b9d630f8c13c4862	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/cases/dc54ceaa4722/9c81b17bf94f.json	{\n  "format": 1,\n  "step": 1,\n  "kind": "opened",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-31T05:57:08.562Z",\n  "data": {\n    "title": "Fix the hang when the host is down",\n    "severity": "medium",\n    "signature": {\n      "type": "guard",\n      "target": "427f9b2deabe",\n      "version": 1\n    },\n    "commit": "119558762cf18751594e86e5963fd99b6b8d909a",\n    "repository": "77359e2d40b050f4"\n  }\n}\n	push	69a894d92d79d73f8d7b80efc9a54d43	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/cases/dc54ceaa4722/e1756d605d86.json	{\n  "format": 1,\n  "step": 3,\n  "kind": "remedy",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-31T05:57:08.598Z",\n  "data": {\n    "text": "Pass `timeout` to `requests.get`.",\n    "verified": true,\n    "evidence": "commit 119558762cf18751594e86e5963fd99b6b8d909a; the guard fires at src/api.py:5 before the fix, and is silent there after"\n  }\n}\n	push	6adf2dd337e6986d4768c7347f2e11e4	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/cases/dc54ceaa4722/e74c2c599e31.json	{\n  "format": 1,\n  "step": 2,\n  "kind": "cause",\n  "by": "Test <test@example.org>",\n  "at": "2026-12-31T05:57:08.587Z",\n  "data": {\n    "text": "Fix the hang when the host is down. It had no timeout.",\n    "confirmed": true\n  }\n}\n	push	b8cfcf2701c216b0b86dcfc873564a46	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/lessons/1f0965a1d0f7.md	---\nid: "1f0965a1d0f7"\nkind: fact\nauthor: Test <test@example.org>\nsource: expired lesson 6e6da09462f8\nbranch: main\ncreated: '2026-12-31T05:57:11.131Z'\nreproposed_from: 6e6da09462f8\n---\nMind the fee.\n	push	5a6f94f8b319eb7016a7004393060191	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/lessons/34b099efcdf6.md	---\nid: "34b099efcdf6"\nkind: decision\nrationale: Floats drift.\nalternatives:\n- Decimal\nname: cents\npaths:\n- src/**\nwatch:\n- src/total.py\ntags:\n- money\nrefs:\n- src/total.py\nauthor: Test <test@example.org>\nsource: a review\nbranch: main\ncreated: '2026-12-31T05:57:09.551Z'\n---\nKeep every total in cents: 1 € is 100.\n	push	9b535653ddbed5ec6ad4c1d97f7d8b45	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/lessons/427f9b2deabe.md	---\nid: "427f9b2deabe"\nkind: constraint\nguard:\n  ast: |-\n    rule:\n      pattern: requests.get($$$)\n      not:\n        has:\n          field: arguments\n          has:\n            regex: ^timeout\\s*=|^\\*\\*\n  language: python\n  bad: return requests.get(url)\n  good: return requests.get(url, timeout=5)\n  mode: block\nauthor: Test <test@example.org>\nbranch: main\ncase: dc54ceaa4722\ncommit: 119558762cf18751594e86e5963fd99b6b8d909a\ncreated: '2026-12-31T05:57:08.528Z'\n---\nPass `timeout` to `requests.get`.\nWhen: code like `return requests.get(url)`.\nWhat went wrong: Fix the hang when the host is down. It had no timeout.\nFix: `return requests.get(url, timeout=5)` (commit 119558762c).\n	push	12cb5160b8466e92323fd2a6242eaeb9	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/lessons/44b024e7205e.md	---\nid: "44b024e7205e"\nkind: fact\nauthor: Test <test@example.org>\nbranch: main\ncreated: '2026-12-31T05:57:10.089Z'\n---\nMind the tip.\n	push	b7a8e686b12c0edd70e80c1b4ae7d2e1	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/lessons/c2f8edb7fded.md	---\nid: "c2f8edb7fded"\nkind: constraint\npaths:\n- src/**\nguard:\n  regex: 'except:'\n  bad: 'except:'\n  good: 'except OSError:'\n  mode: warn\nauthor: Test <test@example.org>\nsource: case 589c26a74ee4; The tests pass.\nbranch: main\ncase: 589c26a74ee4\ncreated: '2026-12-31T05:57:16.342Z'\n---\nAn error is swallowed\n\nWhen: When catching errors.\nWhat went wrong: A bare except.\nFix: Name the exception.\n	push	b3ebfbcf5dd3eb2644862fd96f398338	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/lessons/c68ffff91671.md	---\nid: "c68ffff91671"\nkind: constraint\nguard:\n  regex: 'except:'\n  bad: 'except:'\n  good: 'except E:'\n  mode: warn\nauthor: Test <test@example.org>\nbranch: main\ncreated: '2026-12-31T05:57:11.607Z'\n---\nName the exception.\n	push	4b56ae5d9d62b33255e870cecb7b1db4	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/skills/6b4ac9c5944a/SKILL.md	---\nid: "6b4ac9c5944a"\nkind: skill\nname: release\ndescription: For a release.\nauthor: Test <test@example.org>\nbranch: main\ncreated: '2026-12-31T05:57:18.475Z'\n---\nTag it, then publish.\n	push	f2a88b8cbb6d1b22103a8ae17155ca35	1	\N	member
e07a9690cfe9	57dc0d191028	AGENTS.md	# Money\n\nRound in `src/total.py`, and never in `src/gone.py`.\n	push	d6dcc1cb3136d0b906a274b683c4aa73	1	\N	member
e07a9690cfe9	57dc0d191028	docs/deploy.md	---\nowner: "ops"\nreviewed_by: "Test <test@example.org>"\nreviewed_at: "2026-12-31T05:57:25.054Z"\nreviewed_commit: "7e3db0002c87683c0ecb037d567936fae1058c46"\nreviewed_revision: "127b6fa6b6baa827"\n---\n# Deploying\n\nA release is tagged, and then `src/total.py` is run.\n	push	55c4d717e65d4de39c488b7bd76ebbc5	1	\N	member
e07a9690cfe9	57dc0d191028	.hardwon/readings.json	{"commit": "f5ec2795897777b1e8d17d1b07545fa36ac0c761", "readings": {"src/total.py": "bf2e34c77f747aa5"}}	push	673986898b68dcca3739f312b4a755fb	1	\N	member
e07a9690cfe9	org	lessons/b20a8b8c2fb3.md	---\nid: "b20a8b8c2fb3"\nkind: fact\nauthor: member\ncreated: '2026-12-31T05:57:31.021Z'\n---\nGive every request a timeout.\n	server	\N	2	["---\\nid: \\"b20a8b8c2fb3\\"\\nkind: fact\\nauthor: member\\ncreated: '2026-12-31T05:57:31.021Z'\\n---\\nGive every request a timeout.\\n"]	\N
e07a9690cfe9	57dc0d191028	.hardwon/lessons/05c94c6e601b.md	---\nid: "05c94c6e601b"\nkind: constraint\npaths:\n- src/**\nguard:\n  ast: requests.get($URL)\n  language: python\n  bad: requests.get(url)\n  good: requests.get(url, timeout=5)\n  mode: warn\nauthor: owner\ncreated: '2026-12-31T05:57:31.163Z'\n---\nBound every call.\n	server	\N	3	["---\\nid: \\"05c94c6e601b\\"\\nkind: constraint\\npaths:\\n- src/**\\nguard:\\n  ast: requests.get($URL)\\n  language: python\\n  bad: requests.get(url)\\n  good: requests.get(url, timeout=5)\\n  mode: warn\\nauthor: owner\\ncreated: '2026-12-31T05:57:31.163Z'\\n---\\nBound every call.\\n"]	\N
e07a9690cfe9	org	reviews/b20a8b8c2fb3/d63a846f22e9.json	{\n  "format": 1,\n  "lesson": "b20a8b8c2fb3",\n  "decision": "admit",\n  "by": "owner",\n  "at": "2026-12-31T05:57:31.503Z",\n  "reason": null,\n  "version": "e1f112f10660",\n  "keeps": null,\n  "supersedes": [],\n  "fingerprints": {},\n  "content": {\n    "id": "b20a8b8c2fb3",\n    "kind": "fact",\n    "author": "member",\n    "created": "2026-12-31T05:57:31.021Z",\n    "text": "Give every request a timeout."\n  }\n}\n	server	\N	4	["{\\n  \\"format\\": 1,\\n  \\"lesson\\": \\"b20a8b8c2fb3\\",\\n  \\"decision\\": \\"admit\\",\\n  \\"by\\": \\"owner\\",\\n  \\"at\\": \\"2026-12-31T05:57:31.503Z\\",\\n  \\"reason\\": null,\\n  \\"version\\": \\"e1f112f10660\\",\\n  \\"keeps\\": null,\\n  \\"supersedes\\": [],\\n  \\"fingerprints\\": {},\\n  \\"content\\": {\\n    \\"id\\": \\"b20a8b8c2fb3\\",\\n    \\"kind\\": \\"fact\\",\\n    \\"author\\": \\"member\\",\\n    \\"created\\": \\"2026-12-31T05:57:31.021Z\\",\\n    \\"text\\": \\"Give every request a timeout.\\"\\n  }\\n}\\n"]	\N
e07a9690cfe9	57dc0d191028	.hardwon/reviews/05c94c6e601b/0dcd6c084b11.json	{\n  "format": 1,\n  "lesson": "05c94c6e601b",\n  "decision": "admit",\n  "by": "owner",\n  "at": "2026-12-31T05:57:31.653Z",\n  "reason": null,\n  "version": "de9be5beb1bc",\n  "keeps": null,\n  "supersedes": [],\n  "fingerprints": {},\n  "content": {\n    "id": "05c94c6e601b",\n    "kind": "constraint",\n    "paths": [\n      "src/**"\n    ],\n    "guard": {\n      "ast": "requests.get($URL)",\n      "language": "python",\n      "bad": "requests.get(url)",\n      "good": "requests.get(url, timeout=5)",\n      "mode": "warn"\n    },\n    "author": "owner",\n    "created": "2026-12-31T05:57:31.163Z",\n    "text": "Bound every call."\n  }\n}\n	server	\N	5	["{\\n  \\"format\\": 1,\\n  \\"lesson\\": \\"05c94c6e601b\\",\\n  \\"decision\\": \\"admit\\",\\n  \\"by\\": \\"owner\\",\\n  \\"at\\": \\"2026-12-31T05:57:31.653Z\\",\\n  \\"reason\\": null,\\n  \\"version\\": \\"de9be5beb1bc\\",\\n  \\"keeps\\": null,\\n  \\"supersedes\\": [],\\n  \\"fingerprints\\": {},\\n  \\"content\\": {\\n    \\"id\\": \\"05c94c6e601b\\",\\n    \\"kind\\": \\"constraint\\",\\n    \\"paths\\": [\\n      \\"src/**\\"\\n    ],\\n    \\"guard\\": {\\n      \\"ast\\": \\"requests.get($URL)\\",\\n      \\"language\\": \\"python\\",\\n      \\"bad\\": \\"requests.get(url)\\",\\n      \\"good\\": \\"requests.get(url, timeout=5)\\",\\n      \\"mode\\": \\"warn\\"\\n    },\\n    \\"author\\": \\"owner\\",\\n    \\"created\\": \\"2026-12-31T05:57:31.163Z\\",\\n    \\"text\\": \\"Bound every call.\\"\\n  }\\n}\\n"]	\N
\.


--
-- Data for Name: rollouts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rollouts (project, sequence, revision, staging, target) FROM stdin;
57dc0d191028	1798696652234	5	10	{"agents": {"claude-code": null}, "workflows": [], "repositories": [], "channels": []}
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
e07a9690cfe9	2	61dk6dqQqiCxfv0pK5CL9MGYlyyGhNWLKoh0dGdioMM=	-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEILVJQ/+TXw8BSL5A49Gbj4NufobGYzt3yXuNqID9Dvb0\n-----END PRIVATE KEY-----\n	{"payloadType": "application/vnd.hardwon.rotation+json", "payload": "eyJhdCI6IjIwMjYtMTItMzFUMDU6NTc6MzEuNzk4WiIsImZvcm1hdCI6MSwia2V5IjoiNjFkazZkcVFxaUN4ZnYwcEs1Q0w5TUdZbHl5R2hOV0xLb2gwZEdkaW9NTT0iLCJ3b3Jrc3BhY2UiOiJlMDdhOTY5MGNmZTkifQ==", "signatures": [{"keyid": "0f8e45d484812a27d2d05a7295fe1022", "sig": "6pR1BfioBao4NcYKsAFDex/JEjok3qYHg1FwnX86oGDnsu+diUSkuV6QecqTojDj5HUnr3uDt6oXDzYAV4ugBg=="}]}	2026-12-31T05:57:31.799Z
e07a9690cfe9	1	MG1IwOGs+hSht0+L1VBzAfySppNX/3mYtFJ4XDrn8nU=	\N	\N	2026-12-31T05:57:29.012Z
\.


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.tokens (id, member, hash, kind, name, scopes, created, expires, revoked, last_used, parent, link_maker) FROM stdin;
7719c1088938	c86cd0c26aff	d1ab2275c788f7b61d64ad19de009bcee1935d15e67eabb26f299bc04d494f76	personal	test	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-31T05:57:28.141Z	2027-03-31T05:57:28.141Z	\N	2026-12-31T05:57:28.173Z	\N	\N
d126547370a6	c86cd0c26aff	33afd29fcd509e0076247467ef39e29d5e61d4ef0c617d64da2e1d4d108e581f	personal	test	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-31T05:57:28.275Z	2027-03-31T05:57:28.274Z	\N	2026-12-31T05:57:28.309Z	\N	\N
f2bcec76702a	03f18718eb4b	1047d7672dea47bd0f6d96a998721732e068bcbd35e1374fe8fd4a49c0323b22	link	invitation	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-31T05:57:28.332Z	2027-01-07T05:57:28.331Z	2026-12-31T05:57:28.432Z	\N	d126547370a6	\N
2229fbc84cf7	03f18718eb4b	b8755e233ac350d44bd16acc7d6456f4e476f391fdbf9c11d66f13e9c83e6015	link	sign-in link	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-31T05:57:28.436Z	2027-01-07T05:57:28.436Z	\N	\N	d126547370a6	owner
883f46169573	c86cd0c26aff	425482624dbdca7cd7fcb66090fefa95a4f5d1687aafc6444bdc68867737f6eb	device	a runner	["memory:read"]	2026-12-31T05:57:28.502Z	2027-12-31T05:57:28.502Z	\N	\N	\N	\N
033a02c96b63	c86cd0c26aff	c3ba641100563dfe4fc4ffe24d63e3c89cece14dd2a55cb6b09f52873456c726	personal	a script	["memory:read"]	2026-12-31T05:57:28.472Z	2027-03-31T05:57:27.274Z	2026-12-31T05:57:28.540Z	2026-12-31T05:57:28.499Z	d126547370a6	\N
d5ba86aa22b8	ef60595193b0	8efbb75a7db0198ec32274308ecbcf7b97544d059be5974dfbb210206bc676cd	personal	test	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-31T05:57:28.561Z	2027-03-31T05:57:28.561Z	\N	2026-12-31T05:57:28.640Z	\N	\N
c7bc01224958	ef60595193b0	a46b3f5472d3fe56b7278a5ca35bc41b44949472f106e7fc83617c3967053632	device	laptop	["memory:read", "memory:ingest", "receipts:write"]	2026-12-31T05:57:28.644Z	2027-12-31T05:57:28.644Z	\N	2026-12-31T05:57:28.743Z	\N	\N
651f39a48d9b	ef60595193b0	9cf4af9b99abebebd8f869fd42098b299c850da154db9f2b968fe953dcc3d26e	link	test	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-31T05:57:30.920Z	2027-01-07T05:57:30.920Z	2026-12-31T05:57:30.942Z	2026-12-31T05:57:30.942Z	\N	\N
ff1d5b88cea6	ef60595193b0	d513570b17f031591c25b7dfc199aaa059aba8ccaa7de68a99280baed8f02d41	session	browser	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-31T05:57:30.944Z	2027-01-14T05:57:30.944Z	\N	2026-12-31T05:57:30.963Z	\N	\N
067f2277d556	c86cd0c26aff	88e9a2bd186fc3c77a291b732ed85b5945838052cff6bfefecd62e7a23b71165	personal	reader	["memory:read", "memory:ingest", "receipts:write", "review", "admin"]	2026-12-31T05:57:35.440Z	2027-03-31T05:57:35.440Z	\N	2026-12-31T05:57:35.488Z	\N	\N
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
e07a9690cfe9	team	2026-12-31T05:57:28.087Z	5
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
-- Name: receipt_months receipt_months_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.receipt_months
    ADD CONSTRAINT receipt_months_pk PRIMARY KEY (project, month);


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
-- Name: receipt_months receipt_months_project_fk; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.receipt_months
    ADD CONSTRAINT receipt_months_project_fk FOREIGN KEY (project) REFERENCES public.projects(id) ON DELETE CASCADE;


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

\unrestrict UUfHDnATulmhCqelA3fMSUy3Czs5J2ovd1RsIjwpdyWGVsoEijlRR92dzcWa8Ba

