//! Tells another local user's connection from the person's.
//!
//! On Linux every user can read the ticket in the browser's command line, and could use it first. There the kernel
//! also says who owns each socket.

use std::net::SocketAddr;

/// Whether the connection from `peer` to our loopback `port` is known to be neither our own user's nor root's.
pub(super) fn is_another_user(peer: SocketAddr, port: u16) -> bool {
    let tables = ["tcp", "tcp6"]
        .map(|table| std::fs::read_to_string(format!("/proc/net/{table}")).unwrap_or_default());
    differ(&tables.concat(), peer.port(), port)
}

fn differ(table: &str, peer_port: u16, port: u16) -> bool {
    let owners = |local: u16, remote: u16| {
        let ends = [local, remote].map(|port| format!(":{port:04X}"));
        table.lines().filter_map(move |row| match row.split_whitespace().collect::<Vec<_>>()[..] {
            [_, local, remote, _, _, _, _, user, ..]
                if local.ends_with(&ends[0]) && remote.ends_with(&ends[1]) =>
            {
                Some(user)
            }
            _ => None,
        })
    };
    let ours = owners(port, peer_port).next();
    owners(peer_port, port).any(|theirs| theirs != "0" && Some(theirs) != ours)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_socket_of_another_ordinary_user_differs() {
        let row =
            |local, remote, user| format!("0: 0100007F:{local} 0100007F:{remote} 01 0:0 0:0 0 {user} 0 1\n");
        for (theirs, differs) in [(1000, false), (0, false), (1001, true)] {
            let table = row("1F90", "C000", 1000) + &row("C000", "1F90", theirs) + &row("C001", "1F90", 1002);
            assert_eq!(super::differ(&table, 0xC000, 0x1F90), differs);
        }
        assert!(!super::differ("", 0xC000, 0x1F90));
    }
}
