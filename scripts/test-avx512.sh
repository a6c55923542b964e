#!/usr/bin/env bash
# Runs the conformance tests of the AVX-512 and VNNI kernels on a machine that lacks those
# instructions, by booting Linux under Bochs. QEMU and Valgrind do not emulate them.
#
# It needs Go and Debian on amd64, with:
#   apt-get install bochs bochs-term bochsbios vgabios isolinux syslinux-common genisoimage cpio
# The guest's kernel and shell are downloaded to .cache/avx512 and are not installed.
set -euo pipefail
cd "$(dirname "$0")/.."

guest=$PWD/.cache/avx512
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

download_guest() {
	local kernel package
	kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ { print $2 }')
	apt-get download "$kernel" busybox-static
	for package in *.deb; do
		dpkg-deb --extract "$package" unpacked
	done
	mkdir -p "$guest"
	cp "$(find unpacked -type f -name busybox -executable)" "$guest/busybox"
	cp unpacked/boot/vmlinuz-* "$guest/vmlinuz"
}

write_boot_disc() {
	cp "$guest/busybox" root/
	# Go's garbage collector has AVX-512 code of its own, which loses objects under Bochs 2.7.
	# It needs VL and the kernels do not, so GODEBUG turns off only the collector's.
	# stty waits until the serial port has sent everything.
	cat >root/init <<-'END'
		#!/busybox sh
		GODEBUG=cpu.avx512vl=off /cpu.test -test.run 'TestConformance/(vnni|avx512)/1' -test.v
		/busybox stty sane
		/busybox poweroff -f
	END
	chmod +x root/init
	(cd root && find . | cpio --quiet --create --format newc) >disc/initrd
	cp "$guest/vmlinuz" /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 disc/
	# Linux hangs early on this emulated CPU without clearcpuid.
	# A kernel panic reboots by a triple fault, which ends Bochs.
	cat >disc/isolinux.cfg <<-'END'
		default test
		label test
		kernel vmlinuz
		append initrd=initrd console=ttyS0,115200 quiet nokaslr mitigations=off lpj=400000 cryptomgr.notests panic=-1 reboot=t clearcpuid=xsaves,xsavec,pku,fsrm
	END
	genisoimage -quiet -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table -o boot.iso disc
}

boot() {
	cat >bochsrc <<-'END'
		cpu: model=corei7_icelake_u, ips=200000000, reset_on_triple_fault=0
		megs: 512
		clock: sync=none
		display_library: term
		sound: driver=dummy
		ata0-master: type=cdrom, path=boot.iso, status=inserted
		boot: cdrom
		com1: enabled=1, mode=file, dev=serial.log
		log: bochs.log
		info: action=ignore
		panic: action=fatal
	END
	touch serial.log
	# Debian's Bochs starts in its debugger and survives SIGTERM. Its exit status says nothing of the test.
	printf 'continue\nquit\n' >debugger
	TERM=vt100 timeout --foreground --kill-after 2s 15m bochs -f bochsrc -rc debugger </dev/null >bochs.out 2>&1 || true
}

mkdir "$work/root" "$work/disc"
CGO_ENABLED=0 go test -c -o "$work/root/cpu.test" ./internal/cpu
cd "$work"
[[ -f $guest/vmlinuz ]] || download_guest
write_boot_disc
boot
tr -d '\r' <serial.log

# A set that the guest's CPU lacks is left out silently, so look for each by name.
for set in vnni avx512; do
	if ! grep -q -e "--- PASS: TestConformance/$set/1 " serial.log; then
		tail bochs.out bochs.log >&2
		echo "the $set kernels failed or did not run" >&2
		exit 1
	fi
done
echo "the vnni and avx512 kernels passed"
