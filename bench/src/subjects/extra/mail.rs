//! Labels without an order: a mail server that is reset in the middle of a message's body keeps
//! the recipients for the next message.

use crate::subject::subject;

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
enum Phase {
    #[default]
    Connected,
    Greeted,
    Encrypted,
    GreetedAgain,
    Challenged,
    Ready,
    HasSender,
    HasRecipients,
    InBody,
}

#[derive(Clone, Copy)]
enum Command {
    Hello,
    StartTls,
    Login,
    Password,
    Sender,
    Recipient(u8),
    Body,
    Send,
    Reset,
}

#[derive(Clone, Debug, Default)]
struct Session {
    phase: Phase,
    recipients: Vec<u8>,
}

impl Session {
    /// Returns those to whom a message was delivered.
    fn obey(&mut self, command: Command) -> Vec<u8> {
        use {Command::*, Phase::*};
        self.phase = match (self.phase, command) {
            (Connected, Hello) => Greeted,
            (Greeted, StartTls) => Encrypted,
            (Encrypted, Hello) => GreetedAgain,
            (GreetedAgain, Login) => Challenged,
            (Challenged, Password) => Ready,
            // A stranger who breaks the protocol is hung up on.
            (Connected | Greeted | Encrypted | GreetedAgain | Challenged, _) => Connected,
            (Ready, Sender) => HasSender,
            (HasSender | HasRecipients, Recipient(address)) => {
                self.recipients.push(address);
                HasRecipients
            }
            (HasRecipients, Body) => InBody,
            (InBody, Send) => {
                self.phase = Ready;
                return std::mem::take(&mut self.recipients);
            }
            (_, Reset) => {
                self.recipients.clear();
                Ready
            }
            (phase, _) => phase,
        };
        Vec::new()
    }

    fn faulty_reset(&mut self) -> Vec<u8> {
        if self.phase == Phase::InBody {
            self.phase = Phase::Ready;
            return Vec::new();
        }
        self.obey(Command::Reset)
    }
}

subject! {
    "mail";
    model: Session;
    real: Session = Session::default();

    op hello() { model.obey(Command::Hello) } == { real.obey(Command::Hello) }
    op start_tls() { model.obey(Command::StartTls) } == { real.obey(Command::StartTls) }
    op login() { model.obey(Command::Login) } == { real.obey(Command::Login) }
    op password() { model.obey(Command::Password) } == { real.obey(Command::Password) }
    op sender() { model.obey(Command::Sender) } == { real.obey(Command::Sender) }
    op recipient(address: u8)
        { model.obey(Command::Recipient(address)) } == { real.obey(Command::Recipient(address)) }
    op body() { model.obey(Command::Body) } == { real.obey(Command::Body) }
    op send() { model.obey(Command::Send) } == { real.obey(Command::Send) }
    op reset_message() { model.obey(Command::Reset) } == { real.faulty_reset() }

    measure phase: Phase { real.phase }
    witness {
        hello(); start_tls(); hello(); login(); password();
        sender(); recipient(0); body(); reset_message();
        sender(); recipient(0); body(); send();
    }
}
