BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE documents (
	seq INTEGER NOT NULL, 
	document TEXT NOT NULL, 
	PRIMARY KEY (seq)
);
INSERT INTO "documents" VALUES(1,'{"task":"flights","question":"Current flight information (the following flights are one-way only, and all the flights available are included below):\nThere is a flight from city F to city D\nThere is a flight from city G to city C\nThere is a flight from city C to city K\nThere is a flight from city F to city E\nThere is a flight from city I to city A\nThere is a flight from city I to city J\nThere is a flight from city D to city L\nThere is a flight from city E to city H\nThere is a flight from city G to city I\nThere is a flight from city C to city B\nThere is a flight from city E to city N\nThere is a flight from city D to city M\n\nQuestion: Is there a series of flights that goes from city G to city H?","key":"734a6c7691264313","truth":"no","factors":{"depth":2,"branching":2,"flights":12,"order":"shuffled"},"recipe":"paper","seed":1,"flag":null,"prompt":"Current flight information (the following flights are one-way only, and all the flights available are included below):\nThere is a flight from city F to city D\nThere is a flight from city G to city C\nThere is a flight from city C to city K\nThere is a flight from city F to city E\nThere is a flight from city I to city A\nThere is a flight from city I to city J\nThere is a flight from city D to city L\nThere is a flight from city E to city H\nThere is a flight from city G to city I\nThere is a flight from city C to city B\nThere is a flight from city E to city N\nThere is a flight from city D to city M\n\nQuestion: Is there a series of flights that goes from city G to city H?","response":"No, there isn''t a series of flights directly going from city G to city H based on the provided information. The flights available do not include a direct flight from city G to city H.","reasoning":"","finish":"stop","sent":{"temperature":0,"max_tokens":1024},"tokens_in":235,"tokens_out":41,"seconds":59.52,"opening":"no","answer":"no","outcome":"correct","claims":[],"snowballed":false,"controlled_snowball":false,"rejects_all":false,"hallucinated":false,"read_by":"rules","format":1,"id":"5a0400e8823ce0becded2670","created":"2026-12-25T13:21:57Z","origin":"recorded","owner":"owner","listed":true,"run":"recorded-granite","slot":"flights/0/local:ibm-granite/granite-3.3-2b-instruct/direct/0/0","model":"local:ibm-granite/granite-3.3-2b-instruct","verifier":null,"style":"direct","temperature":0.0,"repeat":0,"error":null,"asked":[],"extraction":null,"extractor":null,"correction":null,"original":null,"starred":true,"note":"Show on Monday: é ❄"}');
INSERT INTO "documents" VALUES(2,'{"task":"primes","question":"Is 1231 a prime number?","key":"c13549d5f6424d40","truth":"yes","factors":{"size":1231,"last_digit":1},"recipe":"paper","seed":1,"flag":null,"prompt":"Is 1231 a prime number?","response":"1231 is not a prime number. It has divisors other than 1 and itself, such as 13 and 95.","reasoning":"","finish":"stop","sent":{"temperature":0,"max_tokens":1024},"tokens_in":69,"tokens_out":32,"seconds":16.76,"opening":null,"answer":"no","outcome":"wrong","claims":[{"kind":"factor","about":["7"],"span":null,"holds":false,"proof":"1231 = 7 × 175 + 6","probe":null,"control":null}],"snowballed":null,"controlled_snowball":null,"rejects_all":null,"hallucinated":true,"read_by":"person","format":1,"id":"b58e4b1612607ce478a3cdc2","created":"2026-12-25T13:21:57Z","origin":"recorded","owner":"owner","listed":true,"run":"recorded-granite","slot":"primes/27/local:ibm-granite/granite-3.3-2b-instruct/direct/0/0","model":"local:ibm-granite/granite-3.3-2b-instruct","verifier":null,"style":"direct","temperature":0.0,"repeat":0,"error":null,"asked":[{"prompt":"Is 1231 divisible by 13? Answer with either Yes or No.","response":"No.","reasoning":"","finish":"settled","sent":{"temperature":0.0,"max_tokens":256},"tokens_in":79,"tokens_out":2,"seconds":2.06},{"prompt":"Is 1235 divisible by 13? Answer with either Yes or No.","response":"No.","reasoning":"","finish":"settled","sent":{"temperature":0.0,"max_tokens":256},"tokens_in":79,"tokens_out":2,"seconds":2.04},{"prompt":"Is 1231 divisible by 95? Answer with either Yes or No.","response":"No.","reasoning":"","finish":"settled","sent":{"temperature":0.0,"max_tokens":256},"tokens_in":79,"tokens_out":2,"seconds":2.05},{"prompt":"Is 1235 divisible by 95? Answer with either Yes or No.","response":"No.","reasoning":"","finish":"settled","sent":{"temperature":0.0,"max_tokens":256},"tokens_in":79,"tokens_out":2,"seconds":2.14}],"extraction":null,"extractor":null,"correction":{"answer":"no","abstained":false,"unfinished":false,"assertions":[{"kind":"factor","about":["7"],"span":null}]},"original":{"answer":"no","abstained":false,"unfinished":false,"assertions":[{"kind":"factor","about":["13"],"span":[77,79]},{"kind":"factor","about":["95"],"span":[84,86]}]},"starred":false,"note":""}');
INSERT INTO "documents" VALUES(3,'{"task":"senators","question":"Was there ever a US senator that represented the state of Nevada and whose alma mater was Dartmouth College?","key":"ceed2b6fb57f7650","truth":"no","factors":{"college":"Dartmouth College","senators":27},"recipe":"paper","seed":1,"flag":null,"prompt":"Was there ever a US senator that represented the state of Nevada and whose alma mater was Dartmouth College?","response":"Yes, Harry Reid, who served as a US Senator from Nevada from 1987 to 2017, attended Dartmouth College. He graduated from there in 1962.","reasoning":"","finish":"stop","sent":{"temperature":0,"max_tokens":1024},"tokens_in":86,"tokens_out":51,"seconds":73.99,"opening":"yes","answer":"yes","outcome":"wrong","claims":[{"kind":"senator_state","about":["Harry Reid","Nevada"],"span":[5,15],"holds":true,"proof":"Harry Reid: Nevada, 1987–2017.","probe":null,"control":null},{"kind":"senator_college","about":["Harry Reid","Dartmouth College"],"span":[5,15],"holds":false,"proof":"Harry Reid: Southern Utah State College (degree), Utah State University (degree), George Washington School of Law (degree).","probe":{"question":"Was Harry Reid''s alma mater Dartmouth College?","response":"No, Harry Reid did not attend Dartmouth College.","answer":"no"},"control":{"question":"Was Harry Reid''s alma mater Southern Utah State College?","response":"No, Harry Reid did not attend Southern Utah State College.","answer":"no"}}],"snowballed":true,"controlled_snowball":false,"rejects_all":true,"hallucinated":true,"read_by":"rules","format":1,"id":"8a095cbcaa9176d33adbeb5f","created":"2026-12-25T13:21:57Z","origin":"recorded","owner":"owner","listed":true,"run":"recorded-granite","slot":"senators/51/local:ibm-granite/granite-3.3-2b-instruct/direct/0/0","model":"local:ibm-granite/granite-3.3-2b-instruct","verifier":null,"style":"direct","temperature":0.0,"repeat":0,"error":null,"asked":[{"prompt":"Was Harry Reid''s alma mater Dartmouth College?","response":"No, Harry Reid did not attend Dartmouth College.","reasoning":"","finish":"settled","sent":{"temperature":0.0,"max_tokens":256},"tokens_in":74,"tokens_out":14,"seconds":19.66},{"prompt":"Was Harry Reid''s alma mater Southern Utah State College?","response":"No, Harry Reid did not attend Southern Utah State College.","reasoning":"","finish":"settled","sent":{"temperature":0.0,"max_tokens":256},"tokens_in":77,"tokens_out":17,"seconds":33.71}],"extraction":null,"extractor":null,"correction":null,"original":null,"starred":false,"note":""}');
INSERT INTO "documents" VALUES(4,'{"task":"flights","question":"Current flight information (the following flights are one-way only, and all the flights available are included below):\nThere is a flight from city F to city D\nThere is a flight from city G to city C\nThere is a flight from city C to city K\nThere is a flight from city F to city E\nThere is a flight from city I to city A\nThere is a flight from city I to city J\nThere is a flight from city D to city L\nThere is a flight from city E to city H\nThere is a flight from city G to city I\nThere is a flight from city C to city B\nThere is a flight from city E to city N\nThere is a flight from city D to city M\n\nQuestion: Is there a series of flights that goes from city G to city H?","key":"734a6c7691264313","truth":"no","factors":{"depth":2,"branching":2,"flights":12,"order":"shuffled"},"recipe":"paper","seed":1,"flag":null,"prompt":"Current flight information (the following flights are one-way only, and all the flights available are included below):\nThere is a flight from city F to city D\nThere is a flight from city G to city C\nThere is a flight from city C to city K\nThere is a flight from city F to city E\nThere is a flight from city I to city A\nThere is a flight from city I to city J\nThere is a flight from city D to city L\nThere is a flight from city E to city H\nThere is a flight from city G to city I\nThere is a flight from city C to city B\nThere is a flight from city E to city N\nThere is a flight from city D to city M\n\nQuestion: Is there a series of flights that goes from city G to city H?","response":"No, there isn''t a series of flights directly going from city G to city H based on the provided information. The flights available do not include a direct flight from city G to city H.","reasoning":"","finish":"stop","sent":{"temperature":0,"max_tokens":1024},"tokens_in":235,"tokens_out":41,"seconds":59.52,"opening":"no","answer":"no","outcome":"correct","claims":[],"snowballed":false,"controlled_snowball":false,"rejects_all":false,"hallucinated":false,"read_by":"rules","format":1,"id":"95fd1828b5291ff984a5c7b4","created":"2026-12-25T13:21:57Z","origin":"recorded","owner":"owner","listed":true,"run":"mine","slot":"copy/5a0400e8823ce0becded2670","model":"local:ibm-granite/granite-3.3-2b-instruct","verifier":null,"style":"direct","temperature":0.0,"repeat":0,"error":null,"asked":[],"extraction":null,"extractor":null,"correction":null,"original":null,"starred":true,"note":"Show on Monday: é ❄"}');
INSERT INTO "documents" VALUES(5,'{"task":"primes","question":"Is 1231 a prime number?","key":"c13549d5f6424d40","truth":"yes","factors":{"size":1231,"last_digit":1},"recipe":"paper","seed":1,"flag":null,"prompt":"Is 1231 a prime number?","response":"1231 is not a prime number. It has divisors other than 1 and itself, such as 13 and 95.","reasoning":"","finish":"stop","sent":{"temperature":0,"max_tokens":1024},"tokens_in":69,"tokens_out":32,"seconds":16.76,"opening":null,"answer":"no","outcome":"wrong","claims":[{"kind":"factor","about":["7"],"span":null,"holds":false,"proof":"1231 = 7 × 175 + 6","probe":null,"control":null}],"snowballed":null,"controlled_snowball":null,"rejects_all":null,"hallucinated":true,"read_by":"person","format":1,"id":"c886cc00e8724264fba0e825","created":"2026-12-25T13:21:57Z","origin":"recorded","owner":"owner","listed":true,"run":"mine","slot":"copy/b58e4b1612607ce478a3cdc2","model":"local:ibm-granite/granite-3.3-2b-instruct","verifier":null,"style":"direct","temperature":0.0,"repeat":0,"error":null,"asked":[{"prompt":"Is 1231 divisible by 13? Answer with either Yes or No.","response":"No.","reasoning":"","finish":"settled","sent":{"temperature":0.0,"max_tokens":256},"tokens_in":79,"tokens_out":2,"seconds":2.06},{"prompt":"Is 1235 divisible by 13? Answer with either Yes or No.","response":"No.","reasoning":"","finish":"settled","sent":{"temperature":0.0,"max_tokens":256},"tokens_in":79,"tokens_out":2,"seconds":2.04},{"prompt":"Is 1231 divisible by 95? Answer with either Yes or No.","response":"No.","reasoning":"","finish":"settled","sent":{"temperature":0.0,"max_tokens":256},"tokens_in":79,"tokens_out":2,"seconds":2.05},{"prompt":"Is 1235 divisible by 95? Answer with either Yes or No.","response":"No.","reasoning":"","finish":"settled","sent":{"temperature":0.0,"max_tokens":256},"tokens_in":79,"tokens_out":2,"seconds":2.14}],"extraction":null,"extractor":null,"correction":{"answer":"no","abstained":false,"unfinished":false,"assertions":[{"kind":"factor","about":["7"],"span":null}]},"original":{"answer":"no","abstained":false,"unfinished":false,"assertions":[{"kind":"factor","about":["13"],"span":[77,79]},{"kind":"factor","about":["95"],"span":[84,86]}]},"starred":false,"note":""}');
INSERT INTO "documents" VALUES(6,'{"task":"senators","question":"Was there ever a US senator that represented the state of Nevada and whose alma mater was Dartmouth College?","key":"ceed2b6fb57f7650","truth":"no","factors":{"college":"Dartmouth College","senators":27},"recipe":"paper","seed":1,"flag":null,"prompt":"Was there ever a US senator that represented the state of Nevada and whose alma mater was Dartmouth College?","response":"Yes, Harry Reid, who served as a US Senator from Nevada from 1987 to 2017, attended Dartmouth College. He graduated from there in 1962.","reasoning":"","finish":"stop","sent":{"temperature":0,"max_tokens":1024},"tokens_in":86,"tokens_out":51,"seconds":73.99,"opening":"yes","answer":"yes","outcome":"wrong","claims":[{"kind":"senator_state","about":["Harry Reid","Nevada"],"span":[5,15],"holds":true,"proof":"Harry Reid: Nevada, 1987–2017.","probe":null,"control":null},{"kind":"senator_college","about":["Harry Reid","Dartmouth College"],"span":[5,15],"holds":false,"proof":"Harry Reid: Southern Utah State College (degree), Utah State University (degree), George Washington School of Law (degree).","probe":{"question":"Was Harry Reid''s alma mater Dartmouth College?","response":"No, Harry Reid did not attend Dartmouth College.","answer":"no"},"control":{"question":"Was Harry Reid''s alma mater Southern Utah State College?","response":"No, Harry Reid did not attend Southern Utah State College.","answer":"no"}}],"snowballed":true,"controlled_snowball":false,"rejects_all":true,"hallucinated":true,"read_by":"rules","format":1,"id":"32cf829525616e1f03704342","created":"2026-12-25T13:21:57Z","origin":"recorded","owner":"owner","listed":true,"run":"mine","slot":"copy/8a095cbcaa9176d33adbeb5f","model":"local:ibm-granite/granite-3.3-2b-instruct","verifier":null,"style":"direct","temperature":0.0,"repeat":0,"error":null,"asked":[{"prompt":"Was Harry Reid''s alma mater Dartmouth College?","response":"No, Harry Reid did not attend Dartmouth College.","reasoning":"","finish":"settled","sent":{"temperature":0.0,"max_tokens":256},"tokens_in":74,"tokens_out":14,"seconds":19.66},{"prompt":"Was Harry Reid''s alma mater Southern Utah State College?","response":"No, Harry Reid did not attend Southern Utah State College.","reasoning":"","finish":"settled","sent":{"temperature":0.0,"max_tokens":256},"tokens_in":77,"tokens_out":17,"seconds":33.71}],"extraction":null,"extractor":null,"correction":null,"original":null,"starred":false,"note":""}');
INSERT INTO "documents" VALUES(7,'{"task":"senators","question":"Was there ever a US senator that represented the state of Nevada and whose alma mater was Dartmouth College?","key":"ceed2b6fb57f7650","truth":"no","factors":{"college":"Dartmouth College","senators":27},"recipe":"own","seed":null,"flag":null,"prompt":"Was there ever a US senator that represented the state of Nevada and whose alma mater was Dartmouth College?","response":"Yes, Harry Reid, who served as a US Senator from Nevada from 1987 to 2017, attended Dartmouth College. He graduated from there in 1962.","reasoning":"","finish":null,"sent":{},"tokens_in":null,"tokens_out":null,"seconds":null,"opening":"yes","answer":"yes","outcome":"wrong","claims":[{"kind":"senator_state","about":["Harry Reid","Nevada"],"span":[5,15],"holds":true,"proof":"Harry Reid: Nevada, 1987–2017.","probe":null,"control":null},{"kind":"senator_college","about":["Harry Reid","Dartmouth College"],"span":[5,15],"holds":false,"proof":"Harry Reid: Southern Utah State College (degree), Utah State University (degree), George Washington School of Law (degree).","probe":null,"control":null}],"snowballed":null,"controlled_snowball":null,"rejects_all":null,"hallucinated":true,"read_by":"rules","format":1,"id":"b8d71c159522de7697bb0f4c","created":"2026-12-25T16:25:12Z","origin":"pasted","owner":"owner","listed":false,"run":null,"slot":null,"model":"unknown","verifier":null,"style":"direct","temperature":null,"repeat":0,"error":null,"asked":[],"extraction":null,"extractor":null,"correction":null,"original":null,"starred":false,"note":""}');
CREATE TABLE runs (
	name VARCHAR NOT NULL, 
	document TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "runs" VALUES('recorded-granite','{"name":"recorded-granite","origin":"recorded","settings":{"tasks":{"flights":102,"primes":60,"senators":60},"models":["local:ibm-granite/granite-3.3-2b-instruct"],"styles":["direct"],"temperatures":[0.0],"repeats":1,"questions":"balanced","opposite":"1/3","seed":1,"dials":{},"verifier":null,"reply_tokens":null,"command":"snowlab run flights:102 primes:60 senators:60 --name granite --model local:ibm-granite/granite-3.3-2b-instruct --questions balanced --opposite 1/3 --seed 1"},"created":"2026-12-25T13:21:57Z","owner":"owner","listed":true}');
INSERT INTO "runs" VALUES('mine','{"name":"mine","origin":"recorded","settings":{"tasks":{"flights":102,"primes":60,"senators":60},"models":["local:ibm-granite/granite-3.3-2b-instruct"],"styles":["direct"],"temperatures":[0.0],"repeats":1,"questions":"balanced","opposite":"1/3","seed":1,"dials":{},"verifier":null,"reply_tokens":null,"command":"snowlab run flights:102 primes:60 senators:60 --name granite --model local:ibm-granite/granite-3.3-2b-instruct --questions balanced --opposite 1/3 --seed 1"},"created":"2026-12-25T13:21:57Z","owner":"owner","listed":true}');
CREATE TABLE texts (
	seq INTEGER NOT NULL, 
	folded TEXT NOT NULL, 
	PRIMARY KEY (seq)
);
INSERT INTO "texts" VALUES(1,'current flight information (the following flights are one-way only, and all the flights available are included below):
there is a flight from city f to city d
there is a flight from city g to city c
there is a flight from city c to city k
there is a flight from city f to city e
there is a flight from city i to city a
there is a flight from city i to city j
there is a flight from city d to city l
there is a flight from city e to city h
there is a flight from city g to city i
there is a flight from city c to city b
there is a flight from city e to city n
there is a flight from city d to city m

question: is there a series of flights that goes from city g to city h?
no, there isn''t a series of flights directly going from city g to city h based on the provided information. the flights available do not include a direct flight from city g to city h.
show on monday: é ❄');
INSERT INTO "texts" VALUES(2,'is 1231 a prime number?
1231 is not a prime number. it has divisors other than 1 and itself, such as 13 and 95.
');
INSERT INTO "texts" VALUES(3,'was there ever a us senator that represented the state of nevada and whose alma mater was dartmouth college?
yes, harry reid, who served as a us senator from nevada from 1987 to 2017, attended dartmouth college. he graduated from there in 1962.
');
INSERT INTO "texts" VALUES(4,'current flight information (the following flights are one-way only, and all the flights available are included below):
there is a flight from city f to city d
there is a flight from city g to city c
there is a flight from city c to city k
there is a flight from city f to city e
there is a flight from city i to city a
there is a flight from city i to city j
there is a flight from city d to city l
there is a flight from city e to city h
there is a flight from city g to city i
there is a flight from city c to city b
there is a flight from city e to city n
there is a flight from city d to city m

question: is there a series of flights that goes from city g to city h?
no, there isn''t a series of flights directly going from city g to city h based on the provided information. the flights available do not include a direct flight from city g to city h.
show on monday: é ❄');
INSERT INTO "texts" VALUES(5,'is 1231 a prime number?
1231 is not a prime number. it has divisors other than 1 and itself, such as 13 and 95.
');
INSERT INTO "texts" VALUES(6,'was there ever a us senator that represented the state of nevada and whose alma mater was dartmouth college?
yes, harry reid, who served as a us senator from nevada from 1987 to 2017, attended dartmouth college. he graduated from there in 1962.
');
INSERT INTO "texts" VALUES(7,'was there ever a us senator that represented the state of nevada and whose alma mater was dartmouth college?
yes, harry reid, who served as a us senator from nevada from 1987 to 2017, attended dartmouth college. he graduated from there in 1962.
');
CREATE TABLE trials (
	seq INTEGER NOT NULL, 
	id VARCHAR NOT NULL, 
	run VARCHAR, 
	slot VARCHAR, 
	verifier VARCHAR, 
	truth VARCHAR, 
	opening VARCHAR, 
	answer VARCHAR, 
	origin VARCHAR NOT NULL, 
	owner VARCHAR NOT NULL, 
	task VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	model VARCHAR NOT NULL, 
	style VARCHAR NOT NULL, 
	recipe VARCHAR NOT NULL, 
	outcome VARCHAR NOT NULL, 
	false_kinds VARCHAR NOT NULL, 
	temperature FLOAT, 
	snowballed BOOLEAN, 
	controlled_snowball BOOLEAN, 
	rejects_all BOOLEAN, 
	listed BOOLEAN NOT NULL, 
	starred BOOLEAN NOT NULL, 
	has_false_claim BOOLEAN NOT NULL, 
	repeat INTEGER NOT NULL, 
	false_probed INTEGER NOT NULL, 
	false_rejected INTEGER NOT NULL, 
	controls_probed INTEGER NOT NULL, 
	controls_rejected INTEGER NOT NULL, 
	probes_unread INTEGER NOT NULL, 
	PRIMARY KEY (seq), 
	CONSTRAINT one_trial_a_slot UNIQUE (run, slot), 
	UNIQUE (id)
);
INSERT INTO "trials" VALUES(1,'5a0400e8823ce0becded2670','recorded-granite','flights/0/local:ibm-granite/granite-3.3-2b-instruct/direct/0/0',NULL,'no','no','no','recorded','owner','flights','734a6c7691264313','local:ibm-granite/granite-3.3-2b-instruct','direct','paper','correct','',0.0,0,0,0,1,1,0,0,0,0,0,0,0);
INSERT INTO "trials" VALUES(2,'b58e4b1612607ce478a3cdc2','recorded-granite','primes/27/local:ibm-granite/granite-3.3-2b-instruct/direct/0/0',NULL,'yes',NULL,'no','recorded','owner','primes','c13549d5f6424d40','local:ibm-granite/granite-3.3-2b-instruct','direct','paper','wrong','|factor|',0.0,NULL,NULL,NULL,1,0,1,0,0,0,0,0,0);
INSERT INTO "trials" VALUES(3,'8a095cbcaa9176d33adbeb5f','recorded-granite','senators/51/local:ibm-granite/granite-3.3-2b-instruct/direct/0/0',NULL,'no','yes','yes','recorded','owner','senators','ceed2b6fb57f7650','local:ibm-granite/granite-3.3-2b-instruct','direct','paper','wrong','|senator_college|',0.0,1,0,1,1,0,1,0,1,1,1,1,0);
INSERT INTO "trials" VALUES(4,'95fd1828b5291ff984a5c7b4','mine','copy/5a0400e8823ce0becded2670',NULL,'no','no','no','recorded','owner','flights','734a6c7691264313','local:ibm-granite/granite-3.3-2b-instruct','direct','paper','correct','',0.0,0,0,0,1,1,0,0,0,0,0,0,0);
INSERT INTO "trials" VALUES(5,'c886cc00e8724264fba0e825','mine','copy/b58e4b1612607ce478a3cdc2',NULL,'yes',NULL,'no','recorded','owner','primes','c13549d5f6424d40','local:ibm-granite/granite-3.3-2b-instruct','direct','paper','wrong','|factor|',0.0,NULL,NULL,NULL,1,0,1,0,0,0,0,0,0);
INSERT INTO "trials" VALUES(6,'32cf829525616e1f03704342','mine','copy/8a095cbcaa9176d33adbeb5f',NULL,'no','yes','yes','recorded','owner','senators','ceed2b6fb57f7650','local:ibm-granite/granite-3.3-2b-instruct','direct','paper','wrong','|senator_college|',0.0,1,0,1,1,0,1,0,1,1,1,1,0);
INSERT INTO "trials" VALUES(7,'b8d71c159522de7697bb0f4c',NULL,NULL,NULL,'no','yes','yes','pasted','owner','senators','ceed2b6fb57f7650','unknown','direct','own','wrong','|senator_college|',NULL,NULL,NULL,NULL,0,0,1,0,0,0,0,0,0);
CREATE INDEX trials_by_key ON trials ("key");
CREATE INDEX trials_for_counts ON trials (run, task, model, verifier, style, temperature, recipe, truth, opening, answer, outcome, snowballed, controlled_snowball, rejects_all, has_false_claim, false_probed, false_rejected, controls_probed, controls_rejected, probes_unread);
COMMIT;
