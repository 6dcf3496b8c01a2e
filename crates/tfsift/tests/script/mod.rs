//! Writes small logs in the shape that Terraform and the AWS provider give them.
#![allow(dead_code, reason = "each test file uses its own share")]

use std::fmt::Write;

use tfsift::Log;

pub struct Script {
    pub text: String,
    provider: String,
    millis: u32,
    calls: u32,
}

impl Script {
    pub fn new(terraform: &str, aws: &str) -> Self {
        let provider = format!("provider.terraform-provider-aws_v{aws}_x5");
        let mut script = Self { text: String::new(), provider, millis: 0, calls: 0 };
        script.log("INFO", &format!("Terraform version: {terraform}"));
        script.log("INFO", r#"CLI args: []string{"terraform", "apply"}"#);
        script.log("DEBUG", "Starting graph walk: walkApply");
        script
    }

    pub fn wait(&mut self, millis: u32) -> &mut Self {
        self.millis += millis;
        self
    }

    pub fn log(&mut self, level: &str, message: &str) -> &mut Self {
        let (seconds, millis) = (self.millis / 1000, self.millis % 1000);
        let time = format!("2025-03-01T12:{:02}:{:02}.{millis:03}Z", seconds / 60, seconds % 60);
        writeln!(self.text, "{time} [{level}] {message}").unwrap();
        self.wait(1)
    }

    pub fn console(&mut self, text: &str) -> &mut Self {
        writeln!(self.text, "{text}").unwrap();
        self
    }

    pub fn create(&mut self, address: &str) -> &mut Self {
        self.calls += 1;
        self.console(&format!("{address}: Creating..."));
        self.log("INFO", &format!("Starting apply for {address}"));
        self.log("DEBUG", &format!("{address}: applying the planned Create change"))
    }

    /// `request` is `METHOD URL`, then an AWS operation if there is one.
    pub fn call(&mut self, request: &str, sent: &str, millis: u32, status: u16, answer: &str) -> &mut Self {
        let words: Vec<_> = request.split(' ').collect();
        let operation = words.get(2).map(|it| format!(" rpc.method={it}")).unwrap_or_default();
        let (provider, id) = (self.provider.clone(), self.calls);
        let shared =
            format!("tf_rpc=ApplyResourceChange tf_req_id=rpc-{id:04} tf_aws.sdk=aws-sdk-go-v2{operation}");
        let (sent, answer) = (sent.replace('"', "\\\""), answer.replace('"', "\\\""));
        let fields = format!("http.method={} http.url={} http.request.body=\"{sent}\"", words[0], words[1]);
        self.log("DEBUG", &format!("{provider}: HTTP Request Sent: {fields} {shared}")).wait(millis - 1);
        let fields =
            format!("http.status_code={status} http.duration={millis} http.response.body=\"{answer}\"");
        self.log("DEBUG", &format!("{provider}: HTTP Response Received: {fields} {shared}"))
    }

    pub fn open(&self) -> Log {
        Log::from_text(self.text.clone()).unwrap()
    }
}

/// Runs the command line on files with these contents, each named in `arguments` by its number.
#[cfg(feature = "cli")]
pub fn tfsift(arguments: &[&str], files: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    for (number, text) in files.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{number}.log")), text).unwrap();
    }
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tfsift"));
    let output = command.args(arguments).current_dir(&folder).env_remove("CLICOLOR_FORCE").output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}
