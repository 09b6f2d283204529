-- Written by version 0.2.0 for the assignment PLAIN, and then marked by hand.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('e70452fd5b62460abcea22e6c69fe468','ps','2030-01-01 23:59:59.000000','');
CREATE TABLE autograder_alias (
	kind VARCHAR(160) NOT NULL, 
	value VARCHAR(128) NOT NULL, 
	student_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (kind, value)
);
CREATE TABLE autograder_deadline (
	assignment VARCHAR(128) NOT NULL, 
	zone VARCHAR(64) NOT NULL, 
	grace_minutes DOUBLE NOT NULL, 
	percent_a_day DOUBLE, 
	PRIMARY KEY (assignment)
);
INSERT INTO "autograder_deadline" VALUES('ps','UTC',0.0,NULL);
CREATE TABLE autograder_record (
	assignment VARCHAR(128) NOT NULL, 
	student_id VARCHAR(128) NOT NULL, 
	format INTEGER NOT NULL, 
	status VARCHAR(32) NOT NULL, 
	stamp VARCHAR(128) NOT NULL, 
	work VARCHAR(64) NOT NULL, 
	platform VARCHAR(32) NOT NULL, 
	reply_as VARCHAR(300) NOT NULL, 
	marked_late BOOLEAN NOT NULL, 
	extension_seconds DOUBLE, 
	unreadable JSON NOT NULL, 
	reviews JSON NOT NULL, 
	repairs JSON NOT NULL, 
	by_hand JSON NOT NULL, 
	retired JSON NOT NULL, 
	outcomes JSON NOT NULL, 
	answers JSON NOT NULL, 
	PRIMARY KEY (assignment, student_id)
);
INSERT INTO "autograder_record" VALUES('ps','marked',1,'graded','fea1a39669468109ec1bd7749da928bdd5340b221f8f0454976542afb3b0652b','b6dd18af198608e18cda89f34c06460f54b87c53991267f74baded1df0958c5c','','',0,NULL,'[]','[]','[]','[]','[]','{"ps": {"test_double": {"exercise": "test_double", "state": "passed", "progress": "passed", "credit": 1.0, "hint": "", "details": "", "png": "", "fault": "", "name": null}, "test_scale": {"exercise": "test_scale", "state": "passed", "progress": "passed", "credit": 1.0, "hint": "", "details": "", "png": "", "fault": "", "name": null}, "test_lines": {"exercise": "test_lines", "state": "passed", "progress": "passed", "credit": 1.0, "hint": "", "details": "", "png": "", "fault": "", "name": null}}}','{"ps": {"setup": "17568f0648ac49df", "double": "e1a5f896d06120ae", "test_double": "21d6abcea6476d86", "scale": "892de37478b4a249", "test_scale": "21d6abcea6476d86", "lines": "bdad4e2406adcd10", "test_lines": "21d6abcea6476d86", "why": "8fa47b36045a5aa1"}}');
INSERT INTO "autograder_record" VALUES('ps','settled',1,'graded','86fe21c584f940eed797f13ccd03aa1e24e37a27fa672ab861f87529a63ddaac','73f800a0355ba8fb19f7824598f98c113f0412e31a4c05f51878a0806cca61a1','','',0,NULL,'["ps.ipynb is cut short or corrupt."]','[]','[]','[]','[]','{"ps": {}}','{}');
INSERT INTO "autograder_record" VALUES('ps','torn',1,'graded','86fe21c584f940eed797f13ccd03aa1e24e37a27fa672ab861f87529a63ddaac','73f800a0355ba8fb19f7824598f98c113f0412e31a4c05f51878a0806cca61a1','','',0,NULL,'["ps.ipynb is cut short or corrupt."]','[]','[]','[]','[]','{"ps": {}}','{}');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('1ab1d6eb783d4f8fb08a18f509795a42','double','e245ec07608e4100bce637ff66a0a145','SolutionCell');
INSERT INTO "base_cell" VALUES('c51d489d7fce4dafb28ec83fe1f3ae4d','test_double','e245ec07608e4100bce637ff66a0a145','GradeCell');
INSERT INTO "base_cell" VALUES('5e2d3025bdb5411d82cda8d631ec9d2e','scale','e245ec07608e4100bce637ff66a0a145','SolutionCell');
INSERT INTO "base_cell" VALUES('c8c8e153c3d6428a9585e7e2f7426f0c','test_scale','e245ec07608e4100bce637ff66a0a145','GradeCell');
INSERT INTO "base_cell" VALUES('d8670842cb504d0aab9d4fccb08f859a','lines','e245ec07608e4100bce637ff66a0a145','SolutionCell');
INSERT INTO "base_cell" VALUES('8efa1894bb774dbdb6566b4cd2f6a3c4','test_lines','e245ec07608e4100bce637ff66a0a145','GradeCell');
INSERT INTO "base_cell" VALUES('e953aadd33b64a7a845d7809dc7e6691','why','e245ec07608e4100bce637ff66a0a145','GradeCell');
INSERT INTO "base_cell" VALUES('17139b02bf9b4488b56cf8680e69deff','why','e245ec07608e4100bce637ff66a0a145','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('88d6f51ed52649c6b114bbfbba840a90','066a819201674b9c96d13215e584d5b5','1ab1d6eb783d4f8fb08a18f509795a42',NULL,NULL);
INSERT INTO "comment" VALUES('93cd05cc0ca84717b063856568eb5934','066a819201674b9c96d13215e584d5b5','5e2d3025bdb5411d82cda8d631ec9d2e',NULL,NULL);
INSERT INTO "comment" VALUES('5ca37ecbcd354415bcd61d4ae38c6b2b','066a819201674b9c96d13215e584d5b5','d8670842cb504d0aab9d4fccb08f859a',NULL,NULL);
INSERT INTO "comment" VALUES('f431d6b084104678b80ad7b94ffa75b3','066a819201674b9c96d13215e584d5b5','17139b02bf9b4488b56cf8680e69deff',NULL,NULL);
INSERT INTO "comment" VALUES('cdd6f6442a89443282a974a90fbd2ce1','d7b932d8e3e044c19f0f2e1ee6ebf49e','1ab1d6eb783d4f8fb08a18f509795a42',NULL,NULL);
INSERT INTO "comment" VALUES('cfb3c3b982814a9bb057ba368229814b','d7b932d8e3e044c19f0f2e1ee6ebf49e','5e2d3025bdb5411d82cda8d631ec9d2e',NULL,NULL);
INSERT INTO "comment" VALUES('3c164e563d314d23aa744e6b05b8ce8b','d7b932d8e3e044c19f0f2e1ee6ebf49e','d8670842cb504d0aab9d4fccb08f859a',NULL,NULL);
INSERT INTO "comment" VALUES('08b7442707fa4890a9d92dcf8f4cb695','d7b932d8e3e044c19f0f2e1ee6ebf49e','17139b02bf9b4488b56cf8680e69deff',NULL,NULL);
INSERT INTO "comment" VALUES('846383dbef9e47a2ad92f2395d323133','623c836734224e9d9160071b9fa52e63','1ab1d6eb783d4f8fb08a18f509795a42',NULL,NULL);
INSERT INTO "comment" VALUES('df170f2e912e46c6a3664b101393bb92','623c836734224e9d9160071b9fa52e63','5e2d3025bdb5411d82cda8d631ec9d2e',NULL,NULL);
INSERT INTO "comment" VALUES('bf535524e56c491585afec9f9786c606','623c836734224e9d9160071b9fa52e63','d8670842cb504d0aab9d4fccb08f859a',NULL,NULL);
INSERT INTO "comment" VALUES('75ae30cd5e0e4656b87e13c89e1a6ecf','623c836734224e9d9160071b9fa52e63','17139b02bf9b4488b56cf8680e69deff',NULL,NULL);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('9e23832cfea6469ea4c191c37f326655','066a819201674b9c96d13215e584d5b5','c51d489d7fce4dafb28ec83fe1f3ae4d',NULL,1.0,NULL,0);
INSERT INTO "grade" VALUES('5a7e39e5f6134194a7ce488dfe90762a','066a819201674b9c96d13215e584d5b5','c8c8e153c3d6428a9585e7e2f7426f0c',NULL,1.0,NULL,0);
INSERT INTO "grade" VALUES('e48790520b9142faa6dd037ac86afe7a','066a819201674b9c96d13215e584d5b5','8efa1894bb774dbdb6566b4cd2f6a3c4',NULL,1.0,NULL,0);
INSERT INTO "grade" VALUES('f2f4d562086244e980afde70d8bad647','066a819201674b9c96d13215e584d5b5','e953aadd33b64a7a845d7809dc7e6691',NULL,1.0,NULL,0);
INSERT INTO "grade" VALUES('ec97cf41aaab422fa6423188d1329f4e','d7b932d8e3e044c19f0f2e1ee6ebf49e','c51d489d7fce4dafb28ec83fe1f3ae4d',NULL,1.0,NULL,0);
INSERT INTO "grade" VALUES('cac782e66a9f4da2bcbb5d619b338c9b','d7b932d8e3e044c19f0f2e1ee6ebf49e','c8c8e153c3d6428a9585e7e2f7426f0c',NULL,1.0,NULL,0);
INSERT INTO "grade" VALUES('2a9aa3c535e24a1e83a02dc12c9529c6','d7b932d8e3e044c19f0f2e1ee6ebf49e','8efa1894bb774dbdb6566b4cd2f6a3c4',NULL,1.0,NULL,0);
INSERT INTO "grade" VALUES('bde50d60a4074700b39d57b917cb6e25','d7b932d8e3e044c19f0f2e1ee6ebf49e','e953aadd33b64a7a845d7809dc7e6691',NULL,1.0,NULL,0);
INSERT INTO "grade" VALUES('32af48b1dc31418fbe4aaf80bf82581a','623c836734224e9d9160071b9fa52e63','c51d489d7fce4dafb28ec83fe1f3ae4d',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('d8958d2a7dd645db985ab76852d8fdd6','623c836734224e9d9160071b9fa52e63','c8c8e153c3d6428a9585e7e2f7426f0c',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('916d31652fbf42e68ef2ff7d8c24a179','623c836734224e9d9160071b9fa52e63','8efa1894bb774dbdb6566b4cd2f6a3c4',4.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('aa459cac5829465cad3a2eedac63fc77','623c836734224e9d9160071b9fa52e63','e953aadd33b64a7a845d7809dc7e6691',NULL,1.0,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('c51d489d7fce4dafb28ec83fe1f3ae4d',1.0,'code');
INSERT INTO "grade_cells" VALUES('c8c8e153c3d6428a9585e7e2f7426f0c',2.0,'code');
INSERT INTO "grade_cells" VALUES('8efa1894bb774dbdb6566b4cd2f6a3c4',4.0,'code');
INSERT INTO "grade_cells" VALUES('e953aadd33b64a7a845d7809dc7e6691',3.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('e245ec07608e4100bce637ff66a0a145','ps','e70452fd5b62460abcea22e6c69fe468','{"name": "python3", "display_name": "Python 3", "language": "python"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('1ab1d6eb783d4f8fb08a18f509795a42');
INSERT INTO "solution_cells" VALUES('5e2d3025bdb5411d82cda8d631ec9d2e');
INSERT INTO "solution_cells" VALUES('d8670842cb504d0aab9d4fccb08f859a');
INSERT INTO "solution_cells" VALUES('17139b02bf9b4488b56cf8680e69deff');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('bea87489c92544ff84511b661e6473e7','setup','code',1,'import numpy as np
from numpy.testing import assert_allclose','6ac424dcebb82c1d1c5b73669a1103e3','e245ec07608e4100bce637ff66a0a145');
INSERT INTO "source_cell" VALUES('d1f7f6481ced4b41b6adff080148f88c','double','code',0,'def double(x):
    # YOUR CODE HERE
    raise NotImplementedError()','c057dcaa0110547c0d8860f1f6bbe486','e245ec07608e4100bce637ff66a0a145');
INSERT INTO "source_cell" VALUES('631e4ce0295640b69d07c637d18f31e5','test_double','code',1,'assert double(2) == 4
### BEGIN HIDDEN TESTS
assert double(31337) == 62674
### END HIDDEN TESTS','383b29ff5519f7eb866ea707e4a9fc46','e245ec07608e4100bce637ff66a0a145');
INSERT INTO "source_cell" VALUES('2837617b277e46b2b6c85eacd4eebddc','scale','code',0,'def scale(xs):
    # YOUR CODE HERE
    raise NotImplementedError()','9608e93598e5a00df2b8391204a3fbdb','e245ec07608e4100bce637ff66a0a145');
INSERT INTO "source_cell" VALUES('ce8ae2fe1a27463d8ff85eed5ee27729','test_scale','code',1,'assert_allclose(scale([1, 2]), [10, 20])
assert len(scale([])) == 0','ffd4045ff6ad65c5bdfa0dc259b2a599','e245ec07608e4100bce637ff66a0a145');
INSERT INTO "source_cell" VALUES('53a2c90a2f8649f3877222e878260503','lines','code',0,'def lines(text):
    # YOUR CODE HERE
    raise NotImplementedError()','d3c5e80a701842638514cf8b7109e410','e245ec07608e4100bce637ff66a0a145');
INSERT INTO "source_cell" VALUES('acf4a91068b64d348a80d0063137c515','test_lines','code',1,'with open(''data.txt'') as f:
    assert lines(f.read()) == 3','6fd13b00213a1cf0d01cf46ab34515bb','e245ec07608e4100bce637ff66a0a145');
INSERT INTO "source_cell" VALUES('3a6a7b9740364170b479c62069b110bf','why','markdown',0,'YOUR ANSWER HERE','cfe06a67cff536de89b3d484993c5913','e245ec07608e4100bce637ff66a0a145');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('marked',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('settled',NULL,NULL,NULL,NULL);
INSERT INTO "student" VALUES('torn',NULL,NULL,NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('81f157c9ed70468e875af4f8281636f8','e70452fd5b62460abcea22e6c69fe468','settled',NULL,NULL);
INSERT INTO "submitted_assignment" VALUES('e4c7a85f8b71485ab3aca2a104de1055','e70452fd5b62460abcea22e6c69fe468','torn',NULL,NULL);
INSERT INTO "submitted_assignment" VALUES('b32f983568074612a8588fcd1e4f89b6','e70452fd5b62460abcea22e6c69fe468','marked',NULL,NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('066a819201674b9c96d13215e584d5b5','81f157c9ed70468e875af4f8281636f8','e245ec07608e4100bce637ff66a0a145',0,NULL);
INSERT INTO "submitted_notebook" VALUES('d7b932d8e3e044c19f0f2e1ee6ebf49e','e4c7a85f8b71485ab3aca2a104de1055','e245ec07608e4100bce637ff66a0a145',0,NULL);
INSERT INTO "submitted_notebook" VALUES('623c836734224e9d9160071b9fa52e63','b32f983568074612a8588fcd1e4f89b6','e245ec07608e4100bce637ff66a0a145',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
